#version 450
layout(location = 0) in vec4 spark;
layout(location = 0) out vec3 light;

void main() {
    light = spark.w * (spark.z < 0 ? vec3(6, 1, 2.4) : mix(vec3(0.22, 0.45, 1.1), vec3(1.1, 0.6, 0.3), spark.z));
    gl_Position = vec4(spark.xy, 0, 1);
}
