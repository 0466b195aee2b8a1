/* The host program may hold its own upb, Highway or nanobind. */
{
  global: PyInit__core;
  local: *;
};
