// MinIO for tests. It is the one that `bench s3` starts.
import which from "which";

export { type Minio, startMinio } from "../../apps/bench/src/suites/s3/minio.ts";

// Clients in this process are always given credentials. This is the backstop for one that is not.
process.env.AWS_EC2_METADATA_DISABLED = "true";

export function foundMinio(): boolean {
  return which.sync("minio", { nothrow: true }) !== null;
}
