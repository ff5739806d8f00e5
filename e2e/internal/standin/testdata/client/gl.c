#include "client.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

cl_context_properties properties[7] = {CL_CONTEXT_PLATFORM, 0, CL_GL_CONTEXT_KHR};
static void *display, *contexts[NONE + 1];
static GLXPbuffer surface;

void open_gl(bool glx) {
	if (glx) {
		display = XOpenDisplay(NULL);
		GLXFBConfig config = *glXChooseFBConfig(display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &(int){0});
		surface = glXCreatePbuffer(display, config, (int[]){GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None});
		PFNGLXCREATECONTEXTATTRIBSARBPROC create = (void *)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
		int core[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 4, GLX_CONTEXT_MINOR_VERSION_ARB, 1, None};
		for (int i = 0; i < NONE; i++) contexts[i] = create(display, config, i == SIBLING ? contexts[FIRST] : NULL, True, core);
	} else {
		display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
		eglInitialize(display, NULL, NULL);
		eglBindAPI(EGL_OPENGL_API);
		EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
		for (int i = 0; i < NONE; i++) contexts[i] = eglCreateContext(display, EGL_NO_CONFIG_KHR, i == SIBLING ? contexts[FIRST] : NULL, core);
	}
	properties[3] = (cl_context_properties)contexts[FIRST];
	properties[4] = glx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR;
	properties[5] = (cl_context_properties)display;
	make_current(FIRST);
}

void make_current(int which) {
	if (surface) glXMakeCurrent(display, which == NONE ? None : surface, contexts[which]);
	else eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, contexts[which]);
}

static const GLuint *hundreds(void) {
	static GLuint words[WORDS];
	for (int i = 0; i < WORDS; i++) words[i] = 100 + i;
	return words;
}

GLuint new_buffer(void) {
	GLuint name;
	glGenBuffers(1, &name);
	glBindBuffer(GL_ARRAY_BUFFER, name);
	glBufferData(GL_ARRAY_BUFFER, 4 * WORDS, hundreds(), GL_DYNAMIC_DRAW);
	return name;
}

// A pixel is four bytes, and so holds one word.
GLuint new_texture(GLenum target, GLenum format) {
	GLuint name;
	GLenum channels = format == GL_RGBA8UI ? GL_RGBA_INTEGER : GL_RGBA;
	glGenTextures(1, &name);
	glBindTexture(target, name);
	glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	if (target == GL_TEXTURE_3D) glTexImage3D(target, 0, format, SIDE, SIDE, SIDE, 0, channels, GL_UNSIGNED_BYTE, hundreds());
	else glTexImage2D(target, 0, format, SIDE, SIDE, 0, channels, GL_UNSIGNED_BYTE, hundreds());
	return name;
}
