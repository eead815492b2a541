import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Call {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** Undefined when it is empty or not JSON, which every schema refuses. */
  body: unknown;
}

export type Answer = [status: number, body: unknown];

/** A JSON server on a free loopback port. */
export abstract class StandIn {
  origin = "";

  private server = createServer(async (request, response) => {
    const { method = "", url: path = "", headers } = request;
    const body: unknown = await text(request)
      .then(JSON.parse)
      .catch(() => undefined);
    const [status, answer] = await this.answer({ method, path, headers, body });
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(answer));
  });

  protected abstract answer(call: Call): Answer | Promise<Answer>;

  async serve(during: (standIn: this) => Promise<void>) {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    await during(this);
    this.server.close().closeAllConnections();
  }
}
