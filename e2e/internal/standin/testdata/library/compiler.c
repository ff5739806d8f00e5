// This file gives sources to the real compiler. A fault may put text before them.
#include "standin.h"
#include <unistd.h>

// NVIDIA's driver keeps 32 signed bits of a global size. A test reaches 16 sooner.
static const char narrow_size[] =
	"size_t narrow_size(uint axis) { return (short)get_global_size(axis); }\n"
	"#undef get_global_size\n#define get_global_size narrow_size\n#line 1\n";

static const char *prelude(const char *source) {
	const char *refused = fault("compiler-refuses");
	if (refused && strstr(source, refused)) return "#error the stand-in refuses this source\n";
	return fault("nvidia") ? narrow_size : "";
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint n, const char **texts, const size_t *sizes, cl_int *err) {
	ENTER_NEW;
	Object *parent;
	TRY_NEW(need(context, CONTEXT, &parent));
	if (fault("slow-compiler")) UNLOCKED(usleep(1200000));
	const char *both[2];
	if (n == 1 && !sizes) {
		both[0] = prelude(texts[0]);
		both[1] = texts[0];
		texts = both;
		n = 2;
	}
	Object *program = track(REAL(clCreateProgramWithSource)(context, n, texts, sizes, err), PROGRAM, parent);
	return program ? program->handle : NULL;
}
