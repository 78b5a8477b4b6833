import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

export interface RequestOptions {
  /** A user to impersonate, such as `system:serviceaccount:shop:web`. Default: a member of system:masters. */
  readonly as?: string;
  /** That user's groups, besides system:authenticated. */
  readonly groups?: readonly string[];
  /** Default: JSON, and a JSON merge patch for PATCH. */
  readonly contentType?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: the server may answer with any kind of object
export interface ApiResponse<Body = any> {
  readonly status: number;
  /** Parsed when it is JSON. A refusal's text is in `body.message`. */
  readonly body: Body;
  readonly warnings: string[];
}

/** HTTPS over kept-alive connections, for the thousands of requests that would be too slow through kubectl. */
export class ApiClient {
  private readonly agent: Agent;

  constructor(
    private readonly port: number,
    private readonly token: string,
    ca: Buffer,
  ) {
    this.agent = new Agent({ ca, keepAlive: true, maxSockets: 16 });
  }

  async request(method: string, path: string, body?: unknown, options: RequestOptions = {}): Promise<ApiResponse> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': options.contentType ?? (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
      'content-length': Buffer.byteLength(payload),
      ...(options.as && { 'impersonate-user': options.as }),
      ...(options.groups && { 'impersonate-group': [...options.groups] }),
    };
    const { agent, port } = this;
    // Warnings travel as headers, and can exceed Node's default limit.
    const sent = request({ host: '127.0.0.1', port, agent, method, path, headers, maxHeaderSize: 1 << 20 });
    const [response] = (await once(sent.end(payload), 'response')) as [IncomingMessage];
    const content = await text(response);
    return {
      status: response.statusCode ?? 0,
      body: response.headers['content-type']?.startsWith('application/json') ? JSON.parse(content) : content,
      warnings: (response.headersDistinct.warning ?? []).map(warningText),
    };
  }

  close(): void {
    this.agent.destroy();
  }
}

/** From `299 - "quoted text"`, whose UTF-8 bytes Node has read as Latin-1. */
function warningText(header: string): string {
  const quoted = Buffer.from(header, 'latin1').toString();
  return quoted.slice(quoted.indexOf('"') + 1, -1).replace(/\\(.)/g, '$1');
}
