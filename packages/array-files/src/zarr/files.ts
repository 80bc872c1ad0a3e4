/** The files that make a folder a Zarr array or group, in the order to look for them. */
export const ZARR_NODE_FILES: readonly string[] = ["zarr.json", ".zarray", ".zgroup"];
/** A Zarr is a folder, which people also name by its metadata file. */
export const ZARR_METADATA = /(?<=^|[/\\])(zarr\.json|\.zarray|\.zgroup|\.zmetadata)$/;
