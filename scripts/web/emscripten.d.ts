// What an Emscripten library can use, as far as src/webgpu/browser.js does.

/** A function that C calls. */
type Native<Result> = (...values: number[]) => Result;

declare const WebGPU: Record<string, any>;
declare const ABORT: boolean;
declare const Asyncify: { handleAsync<T>(start: () => Promise<T>): T };
declare const HEAPF64: Float64Array;
declare const HEAPU8: Uint8Array;
declare const HEAPU32: Uint32Array;

declare function addToLibrary(library: Record<string, unknown>): void;
declare function dynCall(signature: string, pointer: number, values: number[]): number;
declare function stackAlloc(size: number): number;
declare function stackRestore(top: number): void;
declare function stackSave(): number;
declare function stringToUTF8(text: string, to: number, size: number): void;
declare function stringToUTF8OnStack(text: string): number;
declare function UTF8ToString(pointer: number, length?: number): string;

// The library's `$name` becomes the global `name`.
declare const pawlState: {
    objects: any[]; // by handle
    references: number[];
    free: number[];
    foreign: Map<number, { theirs: number; release(): void }>; // the program's handle for one of pawl's
    names: Map<number, string>; // by address
    sleepers: Set<() => void>;
    resumed: boolean;
    showing: WeakSet<GPUCanvasContext>;
};
declare const pawlCanvas: (selector: number) => HTMLCanvasElement | null;
declare const pawlClause: (message: string) => string;
declare const pawlErrorType: (error: GPUError) => number;
declare const pawlKeep: (object: unknown) => number;
declare const pawlName: (literal: number) => string;
declare const pawlPopScopes: (device: number) => Promise<GPUError | null>;
declare const pawlRelease: (handle: number) => void;
declare const pawlResult: (value: unknown) => number;
declare const pawlTell: (callback: number, ...values: (number | string)[]) => void;
declare const pawlValue: (at: number) => any;
declare const pawlWake: () => void;
