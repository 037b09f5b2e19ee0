// What an Emscripten library can use, as far as src/webgpu/browser.js does.

interface Handles<T> {
    objects: Record<number, { object: T; onUnmap?: (() => void)[] }>;
    create(object: T, more?: object): number;
    get(handle: number): T;
}

declare const WebGPU: {
    mgrAdapter: Handles<GPUAdapter>;
    mgrBuffer: Handles<GPUBuffer>;
    mgrCommandEncoder: Handles<GPUCommandEncoder>;
    mgrDevice: Handles<GPUDevice>;
    mgrQueue: Handles<GPUQueue>;
    mgrRenderPassEncoder: Handles<GPURenderPassEncoder>;
    mgrSurface: Handles<GPUCanvasContext>;
    mgrTexture: Handles<GPUTexture>;
    mgrTextureView: Handles<GPUTextureView>;
    FeatureName: GPUFeatureName[];
    TextureAspect: GPUTextureAspect[];
    TextureFormat: GPUTextureFormat[];
    TextureViewDimension: GPUTextureViewDimension[];
    VertexFormat: string[];
};

declare const ABORT: boolean;
declare const Asyncify: { handleAsync<T>(start: () => Promise<T>): T };
declare const HEAPU8: Uint8Array;
declare const HEAPU32: Uint32Array;

declare function addToLibrary(library: Record<string, unknown>): void;
declare function dynCall(signature: string, pointer: number, values: number[]): void;
declare function stackRestore(top: number): void;
declare function stackSave(): number;
declare function stringToUTF8(text: string, to: number, size: number): void;
declare function stringToUTF8OnStack(text: string): number;
declare function UTF8ToString(pointer: number): string;

// The library's `$name` becomes the global `name`.
declare const pawlState: { sleepers: Set<() => void>; resumed: boolean; showing: WeakSet<GPUCanvasContext> };
declare const pawlCanvas: (selector: number) => HTMLCanvasElement | null;
declare const pawlClause: (message: string) => string;
declare const pawlErrorType: (error: GPUError) => number;
declare const pawlPopScopes: (device: number) => Promise<GPUError | null>;
declare const pawlTell: (callback: number, ...values: (number | string)[]) => void;
declare const pawlWake: () => void;
