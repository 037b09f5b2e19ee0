// A headless browser with one page, and the requests and replies of the protocol that drives it.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Emits "print" for each line that the page logs, and "fault" for each of its exceptions and the browser's warnings. */
export class Browser extends EventEmitter {
    profile = mkdtempSync(join(tmpdir(), "pawl-browser-"));
    /** @type {import("node:child_process").ChildProcess | undefined} */
    #process;
    #lastId = 0;
    #closing = false;

    /**
     * @param {string} name of the program, unless the variable PAWL_<NAME> has another
     * @param {string[]} flags
     */
    start(name, flags) {
        const variable = `PAWL_${name.toUpperCase()}`;
        const program = process.env[variable] || name;
        let log = "";
        // It gets a process group, since some packages start it with a script that passes no signal on.
        this.#process = spawn(program, flags, { detached: true, stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });
        this.#process.stderr?.on("data", (text) => (log = (log + text).slice(-2000)));
        this.#process.on("error", () =>
            this.close(1, `Cannot start ${program}. Install it, or name it in ${variable}.`),
        );
        this.#process.on("exit", () => this.close(1, `${program} ended by itself:\n${log}`));
        for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => this.close(1));
        process.on("uncaughtException", (error) => this.close(1, error.stack));
        return this.#process;
    }

    /**
     * Its reply is to be emitted as "reply <id>".
     * @param {{ method: string, params: object, sessionId?: string }} request
     * @param {(text: string) => void} write
     * @returns {Promise<any>}
     */
    async request(request, write) {
        const id = ++this.#lastId;
        write(JSON.stringify({ id, ...request }));
        const [{ result, error, message }] = await once(this, `reply ${id}`);
        return error ? this.close(1, `${request.method}: ${error.message ?? message}`) : result;
    }

    /**
     * Ends the browser, and then this process.
     * @param {number} status
     * @param {string} [complaint]
     * @returns {Promise<never>}
     */
    async close(status, complaint) {
        if (this.#closing) return new Promise(() => {});
        this.#closing = true;
        if (complaint) console.error(complaint);
        this.emit("closing");
        const child = this.#process;
        if (child?.pid && child.exitCode === null && !child.signalCode) {
            const timer = setTimeout(process.kill, 5000, -child.pid, "SIGKILL");
            await once(child, "exit");
            clearTimeout(timer);
        }
        rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
        process.exit(status);
    }
}
