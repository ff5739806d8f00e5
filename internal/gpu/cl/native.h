// These functions do what Go cannot do itself: load a library, call through a pointer, and mend signal handlers.
#include <stdint.h>

enum { TANDEM_MAX_ARGS = 14 };
typedef struct { uintptr_t word[TANDEM_MAX_ARGS]; } tandem_args;

uintptr_t tandem_open(const char *name, char *why, int why_size);
uintptr_t tandem_symbol(uintptr_t library, const char *name);
void tandem_origin(uintptr_t symbol, char *path, int path_size);
uintptr_t tandem_call(uintptr_t function, tandem_args args);
long tandem_thread(void);
void tandem_flush(void);

void *tandem_save_signals(void);
void tandem_restore_signals(void *saved);
