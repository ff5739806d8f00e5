// Wrapping a GL object gives it a twin in the real driver.
#include "standin.h"

static cl_mem wrap(cl_context context, cl_mem_flags flags, GLenum target, GLuint name, cl_int *err) {
	Object *parent;
	TRY_NEW(need(context, CONTEXT, &parent));
	if (!parent->group) TRY_NEW(violation(CL_INVALID_CONTEXT, "not-shared", "the context was created without GL"));
	if (!group_is_current(parent)) TRY_NEW(violation(CL_INVALID_GL_OBJECT, "no-gl-context", "no GL context of the share group is current"));
	watch_gl();
	Shape s;
	TRY_NEW(describe(target, name, &s));
	cl_image_desc image = {
		.image_type = target == GL_TEXTURE_3D ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
		.image_width = s.size[0], .image_height = s.size[1], .image_depth = s.size[2],
	};
	cl_mem twin = target == GL_ARRAY_BUFFER ? REAL(clCreateBuffer)(context, flags, s.bytes, NULL, err)
	                                        : REAL(clCreateImage)(context, flags, &s.format, &image, NULL, err);
	if (!twin) return NULL;
	Object *memory = track(twin, MEMORY, parent);
	memory->share = malloc(sizeof *memory->share);
	*memory->share = (Share){.shape = s, .mark = mark(&s)};
	note("wrap %s %u", target == GL_ARRAY_BUFFER ? "buffer" : "texture", name);
	return twin;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer, cl_int *err) {
	ENTER_NEW;
	return wrap(context, flags, GL_ARRAY_BUFFER, buffer, err);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *err) {
	ENTER_NEW;
	if (target != GL_TEXTURE_2D && target != GL_TEXTURE_3D) TRY_NEW(violation(CL_INVALID_VALUE, "bad-texture", "target %#x is neither 2D nor 3D", target));
	if (level) TRY_NEW(violation(CL_INVALID_MIP_LEVEL, "bad-texture", "not every driver shares level %d", level));
	return wrap(context, flags, target, texture, err);
}

cl_int clGetMemObjectInfo(cl_mem handle, cl_mem_info what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	Object *memory;
	TRY(need(handle, MEMORY, &memory));
	bool halved = memory->share && what == CL_MEM_SIZE && value && fault("wraps-half");
	TRY(UNLOCKED(REAL(clGetMemObjectInfo)(handle, what, size, value, size_ret)));
	if (halved) *(size_t *)value /= 2;
	return CL_SUCCESS;
}

cl_int check_unwrap(const Object *memory) {
	const Share *share = memory->share;
	// A lost device cannot hand anything back.
	if (!device_lost && share->state == ACQUIRED)
		return violation(CL_INVALID_OPERATION, "teardown-order", "GL object %u is still acquired", share->shape.name);
	if (!device_lost && share->state == RELEASED)
		return violation(CL_INVALID_OPERATION, "missing-clfinish", "GL object %u was released, but clFinish has not followed", share->shape.name);
	return group_is_current(find_id(memory->context)) ? check_intact(share, "teardown-order") : CL_SUCCESS;
}
