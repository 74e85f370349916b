find_library(xgboost_library xgboost REQUIRED)
add_executable(train-risk train_risk.cpp boosting.cpp)
target_link_libraries(train-risk PRIVATE engine allocator ${xgboost_library})
set_target_properties(train-risk PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
