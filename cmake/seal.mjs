// seal.mjs FILE.o makes every name that a wasm object defines local, but for pawl_*, as objcopy does for ELF.
// The format is in the WebAssembly tool conventions, under "Linking".
import { readFileSync, writeFileSync } from "node:fs";

const [CUSTOM_SECTION, SYMBOL_TABLE, DATA_SYMBOL, SECTION_SYMBOL] = [0, 8, 1, 3];
const [BINDING, LOCAL, UNDEFINED, EXPLICIT_NAME] = [0x3, 0x2, 0x10, 0x40];

const path = process.argv[2];
const bytes = readFileSync(path);
let at = 8; // past the magic number and the version

function number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
        value += (bytes[at] & 127) * scale;
        if (!(bytes[at++] & 128)) return value;
    }
}

function text() {
    const length = number();
    return bytes.toString("utf8", at, (at += length));
}

/**
 * Moves into the first section, or subsection, that `wanted` accepts.
 * @param {(kind: number) => boolean} wanted
 */
function enter(wanted) {
    while (at < bytes.length) {
        const kind = bytes[at++];
        const end = number() + at;
        if (wanted(kind)) return;
        at = end;
    }
    throw new Error(`${path} has no table of symbols`);
}

function sealSymbol() {
    const kind = bytes[at++];
    const flagsAt = at;
    const flags = number();
    const defined = !(flags & UNDEFINED);
    if (kind !== DATA_SYMBOL) number(); // its index
    if (kind === SECTION_SYMBOL || !(kind === DATA_SYMBOL || defined || flags & EXPLICIT_NAME)) return;
    const name = text();
    if (kind === DATA_SYMBOL && defined) [number(), number(), number()]; // its segment, offset and size
    if (defined && !name.startsWith("pawl_")) bytes[flagsAt] = (bytes[flagsAt] & ~BINDING) | LOCAL;
}

enter((kind) => kind === CUSTOM_SECTION && text() === "linking");
number(); // the version
enter((kind) => kind === SYMBOL_TABLE);
for (let count = number(); count > 0; count--) sealSymbol();
writeFileSync(path, bytes);
