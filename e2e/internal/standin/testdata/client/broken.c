// Each of these scenarios breaks one rule. Those that break the order of teardown are in close_session.
#include "client.h"

static const size_t origin[3], flat[3] = {SIDE, SIDE, 1};

static void finish(void) { DO(clFinish, queue); }
static void wrap(GLuint texture) { NEW(clCreateFromGLTexture, context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture); }

static void ownership(void) {
	WHEN("launch unacquired") build_kernel(), launch();
	WHEN("launch after release") acquire(), build_kernel(), release(), launch(), finish();
	WHEN("fill unacquired") fill();
	WHEN("fill image unacquired") DO(clEnqueueFillImage, queue, shared[FLAT], (float[4]){0}, origin, flat, NO_EVENTS);
	WHEN("map unacquired") NEW(clEnqueueMapBuffer, queue, shared[BUFFER], CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS);
	WHEN("copy to unacquired") {
		cl_mem plain = NEW(clCreateBuffer, context, CL_MEM_READ_WRITE, 4, NULL);
		DO(clEnqueueCopyBuffer, queue, plain, shared[BUFFER], 0, 0, 4, NO_EVENTS);
		DO(clReleaseMemObject, plain);
	}
	WHEN("acquire twice") acquire(), acquire(), release(), finish();
	WHEN("listed twice") DO(clEnqueueAcquireGLObjects, queue, 2, (cl_mem[]){shared[FLAT], shared[FLAT]}, NO_EVENTS);
	WHEN("release unacquired") release();
	WHEN("acquire with no GL") make_current(NONE), acquire(), make_current(FIRST);
	WHEN("acquire in another group") make_current(STRANGER), acquire(), make_current(FIRST);
}

static void ordering(void) {
	WHEN("no clFinish") acquire(), release(), acquire(), finish();
	WHEN("draw before clFinish") acquire(), release(), glDrawArrays(GL_POINTS, 0, 0), finish();
	WHEN("glFlush") glDrawArrays(GL_POINTS, 0, 0), glFlush(), acquire();
}

static void other_context(void) {
	if (!is("foreign argument") && !is("foreign copy") && !is("wrap in plain context")) return;
	cl_context other = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
	cl_mem foreign = NEW(clCreateBuffer, other, CL_MEM_READ_WRITE, 4, NULL);
	WHEN("foreign argument") build_kernel(), DO(clSetKernelArg, kernel, 0, sizeof foreign, &foreign);
	WHEN("foreign copy") DO(clEnqueueCopyBuffer, queue, foreign, foreign, 0, 0, 4, NO_EVENTS);
	WHEN("wrap in plain context") NEW(clCreateFromGLBuffer, other, CL_MEM_READ_WRITE, names[BUFFER]);
	DO(clReleaseMemObject, foreign);
	DO(clReleaseContext, other);
}

static void handles(void) {
	// Flipping a high bit stands for truncation, which spares a handle that happens to be small.
	WHEN("damaged context") properties[3] ^= 1L << 40, NEW(clCreateContext, properties, 1, &device, NULL, NULL);
	WHEN("damaged display") properties[5] ^= 1L << 40, NEW(clCreateContextFromType, properties, CL_DEVICE_TYPE_ALL, NULL, NULL);
	WHEN("context not current") make_current(SIBLING), DO(clGetGLContextInfoKHR, properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, 0, NULL, NULL);
	WHEN("release twice") DO(clReleaseMemObject, shared[FLAT]);
	WHEN("argument released") build_kernel(), DO(clReleaseMemObject, shared[BUFFER]), shared[BUFFER] = NULL, launch();
	WHEN("short float3") build_kernel(), DO(clSetKernelArg, kernel, 1, 12, (float[3]){0});
}

static void gl_objects(void) {
	WHEN("buffer deleted") glDeleteBuffers(1, &names[BUFFER]), acquire();
	WHEN("buffer resized") glNamedBufferData(names[BUFFER], 8, NULL, GL_DYNAMIC_DRAW), acquire();
	WHEN("buffer orphaned") glBufferData(GL_ARRAY_BUFFER, 4 * WORDS, NULL, GL_DYNAMIC_DRAW), acquire();
	WHEN("texture replaced") glDeleteTextures(1, &names[FLAT]), new_texture(GL_TEXTURE_2D, GL_RGBA8), acquire();
	WHEN("texture respecified") glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL), acquire();
	WHEN("mipmap filter") glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR), wrap(names[FLAT]);
	WHEN("mipmapped") glGenerateMipmap(GL_TEXTURE_2D), wrap(names[FLAT]);
	WHEN("three channels") wrap(new_texture(GL_TEXTURE_2D, GL_RGB8));
	WHEN("filtered integers") {
		GLuint texture = new_texture(GL_TEXTURE_2D, GL_RGBA8UI);
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
		wrap(texture);
	}
	WHEN("wrong target") wrap(names[VOLUME]);
	WHEN("empty buffer") {
		GLuint buffer;
		glCreateBuffers(1, &buffer);
		NEW(clCreateFromGLBuffer, context, CL_MEM_READ_WRITE, buffer);
	}
}

static void leftovers(void) {
	WHEN("GL object first") glDeleteTextures(1, &names[FLAT]);
	WHEN("left acquired") acquire();
	WHEN("leak memory") shared[FLAT] = NULL;
	WHEN("leak events") {
		for (int i = 0; i < 40; i++) DO(clEnqueueAcquireGLObjects, queue, 0, NULL, 0, NULL, &(cl_event){0});
		finish();
	}
}

void break_rules(void) { ownership(), ordering(), other_context(), handles(), gl_objects(), leftovers(); }
