// This file measures a GL object, and checks that it is still the one that was wrapped.
// Direct state access (GL 4.5) leaves the program's bindings alone.
#include "standin.h"
#include <stdio.h>

#define FORMATS(suffix, integer, scalar, type, bytes) \
	{GL_R##suffix, GL_RED##integer, scalar, {CL_R, type}, bytes}, \
	{GL_RG##suffix, GL_RG##integer, scalar, {CL_RG, type}, 2 * bytes}, \
	{GL_RGBA##suffix, GL_RGBA##integer, scalar, {CL_RGBA, type}, 4 * bytes}

static const struct {
	GLenum internal, channels, scalar;
	cl_image_format format;
	size_t bytes;
} formats[] = {
	FORMATS(8, , GL_UNSIGNED_BYTE, CL_UNORM_INT8, 1),
	FORMATS(16, , GL_UNSIGNED_SHORT, CL_UNORM_INT16, 2),
	FORMATS(8_SNORM, , GL_BYTE, CL_SNORM_INT8, 1),
	FORMATS(16_SNORM, , GL_SHORT, CL_SNORM_INT16, 2),
	FORMATS(16F, , GL_HALF_FLOAT, CL_HALF_FLOAT, 2),
	FORMATS(32F, , GL_FLOAT, CL_FLOAT, 4),
	FORMATS(8I, _INTEGER, GL_BYTE, CL_SIGNED_INT8, 1),
	FORMATS(16I, _INTEGER, GL_SHORT, CL_SIGNED_INT16, 2),
	FORMATS(32I, _INTEGER, GL_INT, CL_SIGNED_INT32, 4),
	FORMATS(8UI, _INTEGER, GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8, 1),
	FORMATS(16UI, _INTEGER, GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16, 2),
	FORMATS(32UI, _INTEGER, GL_UNSIGNED_INT, CL_UNSIGNED_INT32, 4),
};

static GLint parameter(GLuint texture, GLenum what) {
	GLint value = 0;
	glGetTextureParameteriv(texture, what, &value);
	return value;
}

static GLint level_parameter(GLuint texture, GLint level, GLenum what) {
	GLint value = 0;
	glGetTextureLevelParameteriv(texture, level, what, &value);
	return value;
}

static bool exists(GLenum target, GLuint name) {
	return target == GL_ARRAY_BUFFER ? glIsBuffer(name) : glIsTexture(name) && (GLenum)parameter(name, GL_TEXTURE_TARGET) == target;
}

// Bytes is 0 for an object without storage, and for a format that cannot be shared.
static Shape measure(GLenum target, GLuint name) {
	Shape s = {.target = target, .name = name};
	if (target == GL_ARRAY_BUFFER) {
		GLint64 bytes = 0;
		glGetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &bytes);
		s.bytes = bytes;
		return s;
	}
	s.size[0] = level_parameter(name, 0, GL_TEXTURE_WIDTH);
	s.size[1] = level_parameter(name, 0, GL_TEXTURE_HEIGHT);
	s.size[2] = level_parameter(name, 0, GL_TEXTURE_DEPTH);
	s.internal = level_parameter(name, 0, GL_TEXTURE_INTERNAL_FORMAT);
	for (size_t i = 0; i < COUNT(formats); i++) {
		if (formats[i].internal != s.internal) continue;
		s.channels = formats[i].channels;
		s.scalar = formats[i].scalar;
		s.format = formats[i].format;
		s.bytes = formats[i].bytes * s.size[0] * s.size[1] * s.size[2];
	}
	return s;
}

static cl_int check_complete(const Shape *s) {
	if (s->target == GL_ARRAY_BUFFER) return CL_SUCCESS;
	GLint min = parameter(s->name, GL_TEXTURE_MIN_FILTER), mag = parameter(s->name, GL_TEXTURE_MAG_FILTER);
	bool integer = s->channels == GL_RED_INTEGER || s->channels == GL_RG_INTEGER || s->channels == GL_RGBA_INTEGER;
	const char *why = NULL;
	if (integer && (min != GL_NEAREST || mag != GL_NEAREST)) why = "holds integers, but its filters are not GL_NEAREST";
	if (min != GL_NEAREST && min != GL_LINEAR) why = "has a mipmap filter";
	if (level_parameter(s->name, 1, GL_TEXTURE_WIDTH) || parameter(s->name, GL_TEXTURE_BASE_LEVEL)) why = "is mipmapped";
	return why ? violation(CL_INVALID_GL_OBJECT, "bad-texture", "texture %u %s", s->name, why) : CL_SUCCESS;
}

// This measures an object that is about to be wrapped.
cl_int describe(GLenum target, GLuint name, Shape *s) {
	if (!exists(target, name)) return violation(CL_INVALID_GL_OBJECT, "bad-gl-object", "%u names no GL object of target %#x", name, target);
	*s = measure(target, name);
	if (s->size[0] && !s->channels)
		return violation(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "bad-texture", "texture %u has format %#x, which not every driver shares", name, s->internal);
	if (!s->bytes) return violation(CL_INVALID_GL_OBJECT, "bad-gl-object", "GL object %u has no storage", name);
	return check_complete(s);
}

// GL reuses names, so identity is kept in the object's debug label, which dies with it.
static GLenum label_kind(GLenum target) { return target == GL_ARRAY_BUFFER ? GL_BUFFER : GL_TEXTURE; }

static unsigned long read_mark(GLenum target, GLuint name) {
	char label[64] = "";
	unsigned long number = 0;
	glGetObjectLabel(label_kind(target), name, sizeof label, NULL, label);
	sscanf(label, "stand-in %lu", &number);
	return number;
}

unsigned long mark(const Shape *s) {
	static unsigned long last;
	unsigned long number = read_mark(s->target, s->name);
	if (!number) {
		last++;
		number = last;
	}
	char label[64];
	int length = sprintf(label, "stand-in %lu", number);
	glObjectLabel(label_kind(s->target), s->name, length, label);
	return number;
}

void unmark(GLenum target, GLuint name) {
	if (exists(target, name) && read_mark(target, name)) glObjectLabel(label_kind(target), name, 0, NULL);
}

cl_int check_intact(const Share *share, const char *rule) {
	const Shape *was = &share->shape;
	if (!exists(was->target, was->name)) return violation(CL_INVALID_GL_OBJECT, rule, "GL object %u was deleted while wrapped", was->name);
	Shape now = measure(was->target, was->name);
	if (read_mark(was->target, was->name) != share->mark || now.bytes != was->bytes || now.internal != was->internal || memcmp(now.size, was->size, sizeof now.size))
		return violation(CL_INVALID_GL_OBJECT, rule, "GL object %u was reallocated or replaced while wrapped", was->name);
	return check_complete(&now);
}
