cmake_minimum_required(VERSION 3.20)
project(read_digit CXX)

find_package(tenon 0.1 REQUIRED)

tenon_add_model(digits MODEL ../digits/digits.onnx DIMS batch=1)

add_executable(read_digit read_digit.cc)
target_link_libraries(read_digit PRIVATE digits)
