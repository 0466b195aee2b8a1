cmake_minimum_required(VERSION 3.16)
project(classify C)

find_package(tenon 0.1 REQUIRED)

add_executable(classify classify.c)
target_link_libraries(classify PRIVATE tenon::tenon)

add_executable(classify_static classify.c)
target_link_libraries(classify_static PRIVATE tenon::static)
