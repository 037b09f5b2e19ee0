// A web server for one folder, which only this machine can reach.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string | undefined>} */
const types = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * Serves the pages, scripts and wasm files that lie directly in `folder`.
 * @param {string} folder
 * @param {{ port?: number, index?: string }} options `index` is the text of the front page, in place of index.html
 * @returns {Promise<string>} the address
 */
export async function serve(folder, { port = 0, index } = {}) {
    const server = createServer(async (request, response) => {
        const name = /^\/([\w.-]*)(\?|$)/.exec(request.url ?? "")?.[1];
        const file = name === "" ? "index.html" : (name ?? "");
        const type = types[extname(file)];
        const body = (name === "" && index) || (type && (await readFile(join(folder, file)).catch(() => null)));
        if (body) response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" }).end(body);
        else response.writeHead(404).end();
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}
