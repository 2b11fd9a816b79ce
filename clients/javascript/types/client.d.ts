export function openClient(options: ClientOptions): Promise<PublicClient>;
export { ApiError };
export type Options = ClientOptions & Required<Pick<ClientOptions, "storage">>;
import type { ClientOptions } from "./public.js";
import type { Client as PublicClient } from "./public.js";
import { ApiError } from "./api.js";
