// These scenarios keep the rules.
#include "client.h"
#include <pthread.h>

static const size_t origin[3], flat[3] = {SIDE, SIDE, 1}, volume[3] = {SIDE, SIDE, SIDE};

// This adds one to the volume by way of the buffer, and copies its start to the flat texture.
static void frame(void) {
	glFinish();
	acquire();
	DO(clEnqueueCopyImageToBuffer, queue, shared[VOLUME], shared[BUFFER], origin, volume, 0, NO_EVENTS);
	launch();
	DO(clEnqueueCopyBufferToImage, queue, shared[BUFFER], shared[VOLUME], 0, origin, volume, NO_EVENTS);
	DO(clEnqueueCopyBufferToImage, queue, shared[BUFFER], shared[FLAT], 0, origin, flat, NO_EVENTS);
	cl_event done;
	DO(clEnqueueReleaseGLObjects, queue, OBJECTS, shared, 0, NULL, &done);
	DO(clFinish, queue);
	DO(clReleaseEvent, done);
}

static void *sibling_frame(void *unused) {
	make_current(SIBLING);
	frame();
	show();
	make_current(NONE);
	return NULL;
}

static void frame_in_odd_state(void) {
	const GLint state[][2] = {
		{GL_PACK_ALIGNMENT, 8}, {GL_UNPACK_ALIGNMENT, 8}, {GL_PACK_ROW_LENGTH, 50}, {GL_UNPACK_SKIP_ROWS, 2},
		{GL_PIXEL_PACK_BUFFER_BINDING, new_buffer()}, {GL_PIXEL_UNPACK_BUFFER_BINDING, new_buffer()},
		{GL_ARRAY_BUFFER_BINDING, new_buffer()}, {GL_TEXTURE_BINDING_2D, new_texture(GL_TEXTURE_2D, GL_RGBA8)},
	};
	for (int i = 0; i < 4; i++) glPixelStorei(state[i][0], state[i][1]);
	glBindBuffer(GL_PIXEL_PACK_BUFFER, state[4][1]);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, state[5][1]);
	frame();
	for (int i = 0; i < 8; i++) {
		GLint now;
		glGetIntegerv(state[i][0], &now);
		if (now != state[i][1]) printf("%#x changed ", state[i][0]);
	}
	make_current(SIBLING);
	show();
}

void keep_rules(void) {
	WHEN("open") {}
	WHEN("frames") {
		build_kernel();
		for (int i = 0; i < 2; i++) frame(), show();
	}
	WHEN("two threads") {
		build_kernel();
		frame();
		pthread_t thread;
		pthread_create(&thread, NULL, sibling_frame, NULL);
		pthread_join(thread, NULL);
		show();
	}
	WHEN("odd state") build_kernel(), frame_in_odd_state();
	WHEN("upload") {
		glBufferSubData(GL_ARRAY_BUFFER, 4 * (WORDS - 1), 4, &(GLuint){5});
		glFinish();
		acquire(), release(), DO(clFinish, queue), show();
	}
	WHEN("wrap again") {
		DO(clReleaseMemObject, shared[BUFFER]);
		glBufferData(GL_ARRAY_BUFFER, 8 * WORDS, NULL, GL_DYNAMIC_DRAW);
		shared[BUFFER] = NEW(clCreateFromGLBuffer, context, CL_MEM_READ_WRITE, names[BUFFER]);
		glFinish();
		acquire(), fill(), release(), DO(clFinish, queue), show();
	}
	WHEN("read before finish") acquire(), fill(), release(), DO(clFlush, queue), show(), DO(clFinish, queue), show();
}
