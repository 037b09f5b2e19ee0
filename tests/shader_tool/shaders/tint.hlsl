cbuffer Camera : register(b0) {
    float4x4 view;
    float scale;
    float3 shift;
    float3x3 spin;
    float after;
};
struct Bone {
    float3 position;
    float weight;
};
StructuredBuffer<Bone> bones : register(t1, space1);

float4 place(float3 position : POSITION, float4 color : COLOR) : SV_Position {
    return mul(view, float4(position * scale + shift + bones[0].position, 1)) * color;
}
