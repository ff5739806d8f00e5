#include "client.h"
#include <sys/resource.h>

const char *scenario;
cl_int err;
static bool played;

bool is(const char *name) {
	bool match = !strcmp(scenario, name);
	played |= match;
	return match;
}

void report(const char *call, cl_int status) {
	if (status) printf("%s=%d ", call, status);
}

int main(int argc, char **argv) {
	setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // Some scenarios crash on purpose.
	setbuf(stdout, NULL);
	scenario = argv[1];
	open_gl(argc > 2);
	find_device();
	probe();
	if (!played) {
		open_session();
		keep_rules();
		break_rules();
		close_session();
	}
	return !played;
}
