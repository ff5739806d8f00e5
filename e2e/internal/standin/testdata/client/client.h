// This program uses the stand-in, and is run as "client SCENARIO [glx]". It prints each call that fails,
// and whatever the scenario observes.
#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#define GL_GLEXT_PROTOTYPES
#include <CL/cl.h>
#include <CL/cl_gl.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

extern const char *scenario;
#define WHEN(name) if (is(name))
bool is(const char *name);

extern cl_int err;
void report(const char *call, cl_int status);
#define DO(f, ...) report(#f, f(__VA_ARGS__))
#define NEW(f, ...) ({ __auto_type made_ = f(__VA_ARGS__, &err); report(#f, err); made_; })
#define NO_EVENTS 0, NULL, NULL

// gl.c
enum { FIRST, SIBLING, STRANGER, NONE }; // SIBLING shares with FIRST, and STRANGER does not.
extern cl_context_properties properties[7];
void open_gl(bool glx);
void make_current(int which);
GLuint new_buffer(void);
GLuint new_texture(GLenum target, GLenum format);

// session.c
enum { BUFFER, FLAT, VOLUME, OBJECTS, SIDE = 3, WORDS = SIDE * SIDE * SIDE };
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_program program;
extern cl_kernel kernel;
extern cl_mem shared[OBJECTS];
extern GLuint names[OBJECTS];
void find_device(void);
void open_session(void);
void build_kernel(void);
void close_session(void);
void acquire(void);
void release(void);
void launch(void);
void fill(void);
void show(void);

void keep_rules(void);
void break_rules(void);
void probe(void);
