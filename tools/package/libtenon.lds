{
  global: tenon_*;
  local: *;
};
