// Posts to the server, and tells a failure that will pass from a refusal.
import { OFFLINE } from "../app.js";

const TIMEOUT_MS = 120_000;

export class RequestError extends Error {
  constructor(message, { isTemporary }) {
    super(message);
    this.isTemporary = isTemporary;
  }
}

/** Resolves to the whole reply, read as "json" or "blob". */
export async function post(url, body, readAs = "json") {
  const isUpload = body instanceof FormData;
  let response;
  let reply;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: isUpload ? {} : { "Content-Type": "application/json" },
      body: isUpload ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    reply = await response[response.ok ? readAs : "text"]();
  } catch {
    throw new RequestError(OFFLINE, { isTemporary: true });
  }
  if (response.ok) return reply;
  const isTemporary = [401, 403, 408, 429].includes(response.status) || response.status >= 500;
  throw new RequestError(reply || OFFLINE, { isTemporary });
}
