// This header declares what the files of the stand-in library share. Handles are the real driver's own; the stand-in
// keeps a record beside each, under one lock.
#pragma once
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#define GL_GLEXT_PROTOTYPES
#pragma GCC visibility push(default)
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#pragma GCC visibility pop
#include <GL/gl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define UNKNOWN_ERROR (-9999)

typedef enum { CONTEXT, QUEUE, MEMORY, SAMPLER, PROGRAM, KERNEL, EVENT } Kind;

// Shape is the storage of a GL object.
typedef struct {
	GLenum target; // This is GL_ARRAY_BUFFER for any buffer.
	GLuint name;
	size_t bytes, size[3];
	GLenum internal, channels, scalar;
	cl_image_format format;
} Shape;

// Share joins a memory object of the real driver to a GL object.
typedef struct {
	Shape shape;
	unsigned long mark;
	enum { WITH_GL, ACQUIRED, RELEASED } state; // RELEASED lasts until clFinish.
	cl_command_queue queue;                     // The object was released on this queue.
	pthread_t thread;                           // This thread released it.
	void *withheld;                             // The stale-data fault keeps the latest result here.
} Share;

enum { MAX_ARGS = 256 };

typedef struct Object {
	struct Object *next;
	void *handle;
	Kind kind;
	unsigned long id, context; // These are ids, which unlike handles are never reused.
	int references;
	GLsync group;        // A context that shares has this fence, which exists only in its GL share group.
	bool had_queue;      // This is true of a context that has ever had a queue.
	bool binary;         // This is true of a program or kernel that came from a binary.
	Share *share;        // Memory has this if it wraps a GL object.
	unsigned long *args; // A kernel keeps the ids of the objects that are set as its arguments.
	char name[128];      // Only a kernel has a name.
} Object;

// call.c
extern __thread const char *current_call;
void *real(const char *name);
void lock(void);
void unlock(void);
void end_scope(int *);
cl_int answer(const void *data, size_t bytes, size_t size, void *value, size_t *size_ret);

#define REAL(f) ((__typeof__(&f))real(#f))
#define LOCKED __attribute__((cleanup(end_scope))) int scope_ = (lock(), 0)
// UNLOCKED is for calls that wait, so that an endless kernel holds up no other context.
#define UNLOCKED(call) ({ unlock(); __auto_type result_ = (call); lock(); result_; })
// TRY is for functions that return a status, and TRY_NEW for those that put it in *err.
#define TRY(call) do { cl_int s_ = (call); if (s_) return s_; } while (0)
#define TRY_NEW(call) do { cl_int s_ = (call); if (err) *err = s_; if (s_) return NULL; } while (0)
#define ENTER TRY(inject(__func__)); LOCKED
#define ENTER_NEW TRY_NEW(inject(__func__)); LOCKED

// log.c
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
cl_int violation(cl_int status, const char *rule, const char *format, ...) __attribute__((format(printf, 3, 4)));

// fault.c
extern _Atomic cl_int device_lost; // Once it is set, waits fail with this status.
const char *fault(const char *name);
const char *aimed_at(const char *name, const char *target);
cl_int inject(const char *call);
void crash(void);

// objects.c
extern Object *objects;
extern const char *const kind_names[];
Object *find(const void *handle);
Object *find_id(unsigned long id);
int count(unsigned long context, Kind kind);
cl_int need(const void *handle, Kind kind, Object **found);
cl_int same_context(const Object *user, const Object *used);
Object *track(void *handle, Kind kind, const Object *parent);
void forget(Object *o);

// platform.c
cl_device_type real_type(cl_device_type type);
bool invented(cl_platform_id platform);

// context.c
cl_int check_context_release(Object *context);

// gl_context.c
cl_int check_handles(cl_context_properties context, cl_context_properties glx_display, cl_context_properties egl_display);
bool group_is_current(const Object *context);

// gl_object.c
cl_int describe(GLenum target, GLuint name, Shape *shape);
unsigned long mark(const Shape *shape);
void unmark(GLenum target, GLuint name);
cl_int check_intact(const Share *share, const char *rule);

// gl_copy.c
void gl_read(const Shape *shape, void *data);
void gl_write(const Shape *shape, const void *data);

// gl_watch.c
extern __thread bool own_gl_calls;
extern bool uploaded; // The program has put pixels into a texture, and not only drawn into one.
void watch_gl(void);
void own_first_context(void);
void flush_first_context(void);
const char *unfinished_gl_call(void);

// wrap.c
cl_int check_unwrap(const Object *memory);

// handover.c
cl_int check_usable(const Object *queue, const Object *used);

// enqueue.c
cl_int begin_command(cl_command_queue queue, cl_uint waits, const cl_event *wait, Object **found);
cl_int end_command(cl_int status, const Object *queue, cl_event *event);
