// Tenon's C API: load an ONNX model and run it.
//
// A function that can fail returns an error, or null if it succeeded. The
// caller frees errors, and what a function gives through a pointer to a
// pointer, which is null after a failure. A const pointer lasts as long as what
// it came from. Functions that cannot fail take null, a wrong kind of value or
// an index past the end, and then return null or 0.

#ifndef TENON_FRONTEND_C_TENON_TENON_C_H_
#define TENON_FRONTEND_C_TENON_TENON_C_H_

// NOLINTBEGIN(modernize-deprecated-headers, readability-identifier-naming)

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct tenon_canceller tenon_canceller;
typedef struct tenon_error tenon_error;
typedef struct tenon_info tenon_info;
typedef struct tenon_options tenon_options;
typedef struct tenon_session tenon_session;
typedef struct tenon_value tenon_value;

// As in "0.1.0".
const char* tenon_version(void);

// Errors.

enum {
  TENON_OK = 0,
  TENON_INVALID = 1,      // A model, input or argument breaks a rule.
  TENON_UNSUPPORTED = 2,  // It is valid, but this build cannot run it.
  TENON_IO = 3,           // A file cannot be read.
  TENON_OUT_OF_MEMORY = 4,
  TENON_INTERNAL = 5,
  TENON_CANCELLED = 6,  // A run was told to stop, or ran out of time.
};

int tenon_error_code(const tenon_error* error);
const char* tenon_error_message(const tenon_error* error);
void tenon_error_free(tenon_error* error);

// Values.

// Element types, numbered as in ONNX. A bool is a byte of 0 or 1. An element of
// under 8 bits is the low bits of a byte whose others are zero, even if it is
// negative.
enum {
  TENON_FLOAT32 = 1,
  TENON_UINT8 = 2,
  TENON_INT8 = 3,
  TENON_UINT16 = 4,
  TENON_INT16 = 5,
  TENON_INT32 = 6,
  TENON_INT64 = 7,
  TENON_STRING = 8,
  TENON_BOOL = 9,
  TENON_FLOAT16 = 10,
  TENON_FLOAT64 = 11,
  TENON_UINT32 = 12,
  TENON_UINT64 = 13,
  TENON_COMPLEX64 = 14,
  TENON_COMPLEX128 = 15,
  TENON_BFLOAT16 = 16,
  TENON_FLOAT8E4M3FN = 17,
  TENON_FLOAT8E4M3FNUZ = 18,
  TENON_FLOAT8E5M2 = 19,
  TENON_FLOAT8E5M2FNUZ = 20,
  TENON_UINT4 = 21,
  TENON_INT4 = 22,
  TENON_FLOAT4E2M1 = 23,
  TENON_FLOAT8E8M0 = 24,
  TENON_UINT2 = 25,
  TENON_INT2 = 26,
  TENON_FLOAT6E2M3 = 27,
  TENON_FLOAT6E3M2 = 28,
};

// Kinds of value. An optional is either nothing or the value that it holds.
enum {
  TENON_NOTHING = 0,
  TENON_TENSOR = 1,
  TENON_SEQUENCE = 2,
  TENON_MAP = 3,
};

// A dense, row-major tensor over the caller's memory, which is never written.
// `data` holds exactly `bytes`, is aligned for the type, and outlives its use.
tenon_error* tenon_tensor_borrow(int element_type, const int64_t* shape,
                                 size_t rank, const void* data, size_t bytes,
                                 tenon_value** tensor);

// A tensor with copies of `count` strings. If `lengths` is null, each ends at
// its first zero byte.
tenon_error* tenon_tensor_of_strings(const int64_t* shape, size_t rank,
                                     const char* const* strings,
                                     const size_t* lengths, size_t count,
                                     tenon_value** tensor);

// These share the contents of their arguments, whose handles may then be freed.
// `keys` and `values` are vectors of one length.
tenon_error* tenon_sequence_create(const tenon_value* const* items,
                                   size_t count, tenon_value** sequence);
tenon_error* tenon_map_create(const tenon_value* keys,
                              const tenon_value* values, tenon_value** map);

void tenon_value_free(tenon_value* value);

int tenon_value_kind(const tenon_value* value);

// A sequence's items, or a map's keys and then its values.
size_t tenon_value_item_count(const tenon_value* value);
const tenon_value* tenon_value_item(const tenon_value* value, size_t index);

int tenon_tensor_element_type(const tenon_value* tensor);
size_t tenon_tensor_rank(const tenon_value* tensor);
const int64_t* tenon_tensor_shape(const tenon_value* tensor);
// The number of elements.
size_t tenon_tensor_size(const tenon_value* tensor);
// Null for strings.
const void* tenon_tensor_data(const tenon_value* tensor);
// It has `*length` bytes, and does not end in a zero byte.
const char* tenon_tensor_string(const tenon_value* tensor, size_t index,
                                size_t* length);

// Descriptions of a model's inputs and outputs.

const char* tenon_info_name(const tenon_info* info);
int tenon_info_kind(const tenon_info* info);
// Whether it may be nothing. A run may leave out such an input.
int tenon_info_is_optional(const tenon_info* info);
// Of the tensor, of the tensors in a sequence, or of a map's values.
int tenon_info_element_type(const tenon_info* info);
// Of the keys of a map, or of the maps in a sequence. Otherwise 0.
int tenon_info_key_type(const tenon_info* info);
// These are -1 where the model leaves them open.
int64_t tenon_info_rank(const tenon_info* info);
int64_t tenon_info_dim(const tenon_info* info, size_t axis);
// Such as "batch", or empty.
const char* tenon_info_dim_name(const tenon_info* info, size_t axis);

// Options. A load checks what they are set to.

tenon_error* tenon_options_create(tenon_options** options);
void tenon_options_free(tenon_options* options);

// Threads for one run, the caller's included. 0, the default, takes one for
// each physical core that the process may use.
tenon_error* tenon_options_set_threads(tenon_options* options, int threads);
// With 0 the graph runs as written, with no folding or fusion.
tenon_error* tenon_options_set_optimize(tenon_options* options, int optimize);
// Fixes a named dimension.
tenon_error* tenon_options_set_dim(tenon_options* options, const char* name,
                                   int64_t size);
// Returns a value from inside the graph too, after its own outputs.
tenon_error* tenon_options_add_output(tenon_options* options, const char* name);
// Such as "run_milliseconds". docs/security.md lists them.
tenon_error* tenon_options_set_limit(tenon_options* options, const char* name,
                                     int64_t value);
// Where external data lies, if not beside the model's file.
tenon_error* tenon_options_set_data_folder(tenon_options* options,
                                           const char* path);
// A folder that keeps the model optimised and packed, for later loads to map.
tenon_error* tenon_options_set_weight_cache(tenon_options* options,
                                            const char* path);
// Unless it is 0, an opset that Tenon does not know is read as the newest that
// it does. The results are wrong if an operator has changed its meaning since.
tenon_error* tenon_options_set_allow_newer_opsets(tenon_options* options,
                                                  int allow);

// Sessions. Any number of threads may run one at once.

// `options` may be null. The session keeps no reference to any argument.
tenon_error* tenon_session_load(const char* path, const tenon_options* options,
                                tenon_session** session);
// Unless the options name a data folder, it reads no file.
tenon_error* tenon_session_load_bytes(const void* model, size_t bytes,
                                      const tenon_options* options,
                                      tenon_session** session);
void tenon_session_free(tenon_session* session);

size_t tenon_session_input_count(const tenon_session* session);
const tenon_info* tenon_session_input(const tenon_session* session,
                                      size_t index);
size_t tenon_session_output_count(const tenon_session* session);
const tenon_info* tenon_session_output(const tenon_session* session,
                                       size_t index);

// Sets every output, in the model's order. They share no memory with the inputs
// or the session, and may outlive both.
tenon_error* tenon_session_run(const tenon_session* session,
                               const char* const* names,
                               const tenon_value* const* inputs,
                               size_t input_count, tenon_value** outputs,
                               size_t output_count);

typedef struct tenon_buffer {
  void* data;
  size_t bytes;
} tenon_buffer;

// The same, but output `i` is written to `buffers[i]` and borrows it, unless
// its `data` is null. A buffer may be larger than its output, and may be an
// input. It cannot hold strings or containers. If one is refused, none is
// written, but for a KV cache that is continued in place while the size of
// another output is still open. After any other failure they hold anything.
tenon_error* tenon_session_run_into(const tenon_session* session,
                                    const char* const* names,
                                    const tenon_value* const* inputs,
                                    size_t input_count,
                                    const tenon_buffer* buffers,
                                    tenon_value** outputs, size_t output_count);

// Cancelling. Any thread may cancel, and it lasts: each run with that canceller
// fails at its next step or trip of a loop.

tenon_error* tenon_canceller_create(tenon_canceller** canceller);
void tenon_canceller_cancel(tenon_canceller* canceller);
void tenon_canceller_free(tenon_canceller* canceller);

// Like tenon_session_run_into. `buffers` and `canceller` may be null.
tenon_error* tenon_session_run_until(const tenon_session* session,
                                     const char* const* names,
                                     const tenon_value* const* inputs,
                                     size_t input_count,
                                     const tenon_buffer* buffers,
                                     tenon_value** outputs, size_t output_count,
                                     const tenon_canceller* canceller);

// The same, but it sets `outputs[i]` to the one named `output_names[i]`, and
// computes only what these need. With null, they are all of the model's.
tenon_error* tenon_session_run_for(const tenon_session* session,
                                   const char* const* names,
                                   const tenon_value* const* inputs,
                                   size_t input_count,
                                   const char* const* output_names,
                                   const tenon_buffer* buffers,
                                   tenon_value** outputs, size_t output_count,
                                   const tenon_canceller* canceller);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-deprecated-headers, readability-identifier-naming)

#endif  // TENON_FRONTEND_C_TENON_TENON_C_H_
