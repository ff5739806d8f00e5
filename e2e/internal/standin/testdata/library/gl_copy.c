// This file reads and writes a GL object, tightly packed, whatever pixel-store state the program has set.
#include "standin.h"

enum { SETTINGS = 7 };

typedef struct {
	GLenum target, binding, settings[SETTINGS];
} Direction;

#define DIRECTION(D) { \
	GL_PIXEL_##D##_BUFFER, GL_PIXEL_##D##_BUFFER_BINDING, \
	{GL_##D##_ALIGNMENT, GL_##D##_ROW_LENGTH, GL_##D##_IMAGE_HEIGHT, GL_##D##_SKIP_PIXELS, GL_##D##_SKIP_ROWS, GL_##D##_SKIP_IMAGES, GL_##D##_SWAP_BYTES}}

static const Direction pack = DIRECTION(PACK), unpack = DIRECTION(UNPACK);

typedef struct {
	GLint buffer, values[SETTINGS];
} Store;

static const Store tight = {.values = {1}};

// This sets the pixel-store state, and returns the previous one.
static Store exchange(const Direction *d, Store next) {
	Store old;
	glGetIntegerv(d->binding, &old.buffer);
	glBindBuffer(d->target, next.buffer);
	for (int i = 0; i < SETTINGS; i++) {
		glGetIntegerv(d->settings[i], &old.values[i]);
		glPixelStorei(d->settings[i], next.values[i]);
	}
	return old;
}

void gl_read(const Shape *s, void *data) {
	Store saved = exchange(&pack, tight);
	if (s->target == GL_ARRAY_BUFFER) glGetNamedBufferSubData(s->name, 0, s->bytes, data);
	else glGetTextureImage(s->name, 0, s->channels, s->scalar, s->bytes, data);
	exchange(&pack, saved);
}

void gl_write(const Shape *s, const void *data) {
	Store saved = exchange(&unpack, tight);
	if (s->target == GL_ARRAY_BUFFER) glNamedBufferSubData(s->name, 0, s->bytes, data);
	else if (s->target == GL_TEXTURE_2D) glTextureSubImage2D(s->name, 0, 0, 0, s->size[0], s->size[1], s->channels, s->scalar, data);
	else glTextureSubImage3D(s->name, 0, 0, 0, 0, s->size[0], s->size[1], s->size[2], s->channels, s->scalar, data);
	exchange(&unpack, saved);
	own_gl_calls = true;
	glFinish(); // The rest of the share group must see the data too.
	own_gl_calls = false;
}
