// Reads a drawn digit through the C API, with buffers of its own.

#include <stdio.h>
#include <stdlib.h>

#include "tenon/tenon_c.h"

static const char kDrawing[8][9] = {
    ".######.",  //
    ".....##.",  //
    "....##..",  //
    "..#####.",  //
    "...##...",  //
    "...##...",  //
    "..##....",  //
    "..##....",
};

static void check(tenon_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "error: %s\n", tenon_error_message(error));
  tenon_error_free(error);
  exit(1);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: classify digits.onnx\n", stderr);
    return 2;
  }
  tenon_session* session;
  check(tenon_session_load(argv[1], NULL, &session));

  float pixels[64];
  for (int i = 0; i < 64; ++i) pixels[i] = kDrawing[i / 8][i % 8] == '#';
  const int64_t shape[] = {1, 1, 8, 8};
  tenon_value* image;
  check(tenon_tensor_borrow(TENON_FLOAT32, shape, 4, pixels, sizeof pixels,
                            &image));

  float probabilities[10];
  const tenon_buffer buffer = {probabilities, sizeof probabilities};
  const char* names[] = {"image"};
  const tenon_value* inputs[] = {image};
  tenon_value* output;
  check(tenon_session_run_into(session, names, inputs, 1, &buffer, &output, 1));

  int best = 0;
  for (int digit = 1; digit < 10; ++digit) {
    if (probabilities[digit] > probabilities[best]) best = digit;
  }
  printf("%d, with probability %.3f\n", best, probabilities[best]);

  tenon_value_free(output);
  tenon_value_free(image);
  tenon_session_free(session);
  return 0;
}
