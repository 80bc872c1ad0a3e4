import { ArrayError } from "@spillway/core";

/** What the SDK, the network or a body can throw. */
export interface Failure {
  readonly name?: string;
  readonly code?: string;
  readonly $metadata?: { readonly httpStatusCode?: number };
}

export function statusOf(failure: Failure): number | undefined {
  return failure.$metadata?.httpStatusCode;
}

/** Throttling, a server's fault, a race with another conditional write, or no complete answer. */
export function isPassing(failure: Failure): boolean {
  const status = statusOf(failure);
  if (/^Request(Timeout|TimeTooSkewed)$/.test(failure.name ?? "")) return true;
  if (status !== undefined && status >= 300)
    return [408, 409, 429].includes(status) || (status >= 500 && status !== 501);
  return (
    status !== undefined ||
    /^(E[A-Z_]+$|ERR_STREAM)/.test(failure.code ?? "") ||
    failure.name === "TimeoutError"
  );
}

function adviceFor(status = 0): string {
  if (status === 401 || status === 403) return "Check the credentials and the bucket's policy.";
  if (status === 429 || (status >= 500 && status !== 501))
    return "It is busy or failing. Try again later or with fewer processes, or raise attempts.";
  return "Check the endpoint (AWS_ENDPOINT_URL), the region and the network.";
}

/** Keeps only the failure's name and status: the SDK's errors hold the signed request, and servers quote the key. */
export function explainFailure(failure: Failure, verb: string, store: string, attempts: number): ArrayError {
  const status = statusOf(failure);
  const reason =
    /^[\w.]{1,64}$/.exec((status ? failure.name : (failure.code ?? failure.name)) ?? "")?.[0] ?? "Error";
  const details = { store, reason, status };
  const start = `Could not ${verb} ${store}`;
  if (reason === "NoSuchBucket")
    return new ArrayError("NOT_FOUND", `${start}: there is no such bucket. Create it first.`, details);
  if (reason === "CredentialsProviderError")
    return new ArrayError(
      "IO",
      `${start}: the AWS SDK found no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.`,
      details,
    );
  const code = status === 507 || /StorageFull|QuotaExceeded/.test(reason) ? "NO_SPACE" : "IO";
  const what = status ? `the server answered ${status} ${reason}` : `the request failed with ${reason}`;
  return new ArrayError(
    code,
    `${start}: ${what}${attempts > 1 ? `, in ${attempts} attempts` : ""}. ${code === "NO_SPACE" ? "Free some space on the server, or raise its quota." : adviceFor(status)}`,
    details,
  );
}
