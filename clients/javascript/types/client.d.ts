export function openClient(options: ClientOptions): Promise<PublicClient>;
export { ApiError };
import type { ClientOptions } from "./public.js";
import type { Client as PublicClient } from "./public.js";
import { ApiError } from "./api.js";
