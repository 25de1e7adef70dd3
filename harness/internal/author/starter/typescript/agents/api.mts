// A client for the billing API. Baton points BILLING_URL at its mock.

/** Returns the decoded response, or throws on an error status. */
export async function call<T>(method: string, path: string, body?: object): Promise<T> {
  const headers: Record<string, string> = { Authorization: `Bearer ${process.env.BILLING_TOKEN}` };
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(`${process.env.BILLING_URL}${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}`);
  return (await response.json()) as T;
}
