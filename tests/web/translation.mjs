// pawl-shader --wgsl, from the command line.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { parseWgsl, validate } from "naga-wasm";

const folder = mkdtempSync(join(tmpdir(), "pawl-wgsl-"));
after(() => rmSync(folder, { recursive: true }));

/**
 * @param {string} name
 * @param {string} source what follows the version line
 * @param {string[]} flags
 */
function translate(name, source, ...flags) {
    writeFileSync(join(folder, name), `#version 450\n${source}\n`);
    return translateFile(name, ...flags);
}

/**
 * @param {string} name
 * @param {string[]} flags
 */
function translateFile(name, ...flags) {
    const output = join(folder, `${name}.wgsl`);
    const { status, stderr } = spawnSync(
        process.env.PAWL_SHADER ?? "pawl-shader",
        ["--naga", process.env.PAWL_NAGA ?? "naga", ...flags, "-o", output, name],
        { cwd: folder, encoding: "utf8", env: { ...process.env, TMPDIR: folder } },
    );
    assert.deepEqual(
        readdirSync(folder).filter((file) => file.startsWith("pawl-shader")),
        [],
    );
    return { status, stderr, wgsl: existsSync(output) ? readFileSync(output, "utf8") : undefined };
}

test("the output is plain WGSL, with each constant at its default", () => {
    const { status, wgsl = "" } = translate(
        "plain.comp",
        `layout(constant_id = 0) const uint N = 37u; shared uint tile[N]; layout(binding = 0) buffer B { uint word; };
        void main() { tile[word] = N; barrier(); word = tile[1]; }`,
    );
    assert.equal(status, 0);
    assert.match(wgsl, /array<u32, \/\*.*\*\/37u>/);
    validate(parseWgsl(wgsl));
});

test("a shader's own negation of y stays, and no other is added", () => {
    const { wgsl = "" } = translate(
        "own.vert",
        "layout(location = 0) in vec4 p; void main() { gl_Position = p; gl_Position.y = -gl_Position.y; }",
        "-O0",
    );
    assert.equal(wgsl.match(/-\(/g)?.length, 1);
});

test("centroid and sample stay on a fragment shader's inputs", () => {
    const { wgsl = "" } = translate(
        "edges.frag",
        `layout(location = 0) centroid in vec2 a; layout(location = 1) in vec2 b; layout(location = 2) sample in vec2 c;
        layout(location = 0) out vec2 color; void main() { color = a + b + c; }`,
    );
    assert.deepEqual(wgsl.match(/@location\(\d+\) @interpolate\([^)]*\)/g)?.sort(), [
        "@location(0) @interpolate(perspective, centroid)",
        "@location(2) @interpolate(perspective, sample)",
    ]);
    validate(parseWgsl(wgsl));
});

test("an entry point takes no outputs from the others in its module", () => {
    const input = `OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %place "place" %shade OpEntryPoint Fragment %paint "paint" %color
        OpExecutionMode %paint OriginUpperLeft OpDecorate %shade Location 1 OpDecorate %color Location 0
        %void = OpTypeVoid %fn = OpTypeFunction %void %float = OpTypeFloat 32 %out = OpTypePointer Output %float
        %half = OpConstant %float 0.5 %shade = OpVariable %out Output %color = OpVariable %out Output
        %place = OpFunction %void None %fn %a = OpLabel OpStore %shade %half OpReturn OpFunctionEnd
        %paint = OpFunction %void None %fn %b = OpLabel OpStore %color %half OpReturn OpFunctionEnd`;
    execFileSync("spirv-as", ["--target-env", "vulkan1.1", "-o", join(folder, "both.spv"), "-"], { input });
    assert.deepEqual(translateFile("both.spv", "--entry", "place").wgsl?.match(/@location\(\d+\)/g), ["@location(1)"]);
    assert.deepEqual(translateFile("both.spv", "--entry", "paint").wgsl?.match(/@location\(\d+\)/g), ["@location(0)"]);
});

test("what cannot be repaired is refused, with the file and the reason", () => {
    const { status, stderr, wgsl } = translate(
        "atomic.comp",
        "layout(binding = 0, r32ui) uniform uimage2D counts; void main() { imageAtomicAdd(counts, ivec2(0), 1u); }",
    );
    assert.deepEqual([status, wgsl], [1, undefined]);
    assert.match(stderr, /atomic\.comp.*for a browser, "counts" is a texture with atomic operations/);
});

test("a storage image of four channels cannot be both read and written", () => {
    const { status, stderr } = translate(
        "both.comp",
        "layout(binding = 0, rgba8) uniform image2D t; void main() { imageStore(t, ivec2(0), imageLoad(t, ivec2(1))); }",
    );
    assert.equal(status, 1);
    assert.match(stderr, /"t" is both read and written/);
});

test("a shader that needs a feature which browsers lack gets no code", () => {
    const { status, wgsl = "" } = translate(
        "wide.comp",
        "layout(binding = 0) buffer B { double x; }; void main() { x *= 2; }",
    );
    assert.equal(status, 0);
    assert.match(wgsl, /^\/\/[^\n]*\n$/);
});

test("a missing or failing naga is named", () => {
    assert.match(
        translate("a.comp", "void main() {}", "--naga", join(folder, "absent")).stderr,
        /cannot run ".*absent".*--naga/,
    );
    assert.match(translate("b.comp", "void main() {}", "--naga", "false").stderr, /b\.comp.*naga cannot translate/);
});
