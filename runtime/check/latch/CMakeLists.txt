add_library(latch_reference STATIC reference.cpp)
target_include_directories(latch_reference PUBLIC ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/runtime/include)
# OpenCV's rule rounds each product.
target_compile_options(latch_reference PRIVATE -O2 -ffp-contract=off)
