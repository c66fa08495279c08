clkit_add_test(properties algorithm_test.cpp filter_test.cpp)
