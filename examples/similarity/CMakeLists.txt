cmake_minimum_required(VERSION 3.22)
project(similarity CXX)

find_package(dejabug 0.1 REQUIRED)
add_executable(similarity similarity.cpp)
target_link_libraries(similarity PRIVATE dejabug::dejabug)
