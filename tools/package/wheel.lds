{
  global: PyInit__core; TenonMain;
  local: *;
};
