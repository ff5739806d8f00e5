#include <stddef.h>
#include <stdint.h>

typedef struct { uint64_t word[8]; } tandem_hdf5_args;

// This holds names one after another, each with a zero after it. The caller frees the text.
typedef struct { char *text; size_t length, room; } tandem_hdf5_names;

void *tandem_hdf5_open(const char *name, char *why, int why_size);
void *tandem_hdf5_symbol(void *library, const char *name);
int64_t tandem_hdf5_call(void *function, tandem_hdf5_args args);
void tandem_hdf5_set_cache(void *function, int64_t access, size_t bytes);

// The library calls these two back, from H5Literate and H5Ewalk2.
int tandem_hdf5_add_link(int64_t group, const char *name, const void *info, void *names);
int tandem_hdf5_add_error(unsigned depth, const void *error, void *names);
