// The package's types.

export type * from "./api.js";
export { ApiError, openClient } from "./client.js";
export type * from "./public.js";
