// Puts a mesh at a particle. kernels/engine/instances.cl writes each one's place, quaternion and scale.

uniform samplerBuffer poses;

vec3 turned(vec3 v, vec4 q) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// Takes a vertex and its normal from the mesh's own space to the view's units. It is false if the instance is not drawn.
bool to_instance(inout vec3 place, inout vec3 normal) {
    vec4 origin = texelFetch(poses, 3 * gl_InstanceID), rotation = texelFetch(poses, 3 * gl_InstanceID + 1);
    vec3 scale = texelFetch(poses, 3 * gl_InstanceID + 2).xyz;
    place = origin.xyz + turned(place * scale, rotation);
    // A normal is divided by the scale. Multiplying by the other two axes does the same, and allows a scale of 0.
    vec3 shape = scale / max(max(abs(scale.x), abs(scale.y)), abs(scale.z));
    normal *= shape.yzx * shape.zxy;
    normal = turned(normal * inversesqrt(max(dot(normal, normal), 1e-30)), rotation);
    return origin.w != 0.0;
}
