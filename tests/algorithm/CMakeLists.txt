clkit_add_test(copy copy_test.cpp)
clkit_add_test(scan scan_test.cpp)
clkit_add_test(sort cpu_sort_test.cpp nvidia_sort_test.cpp small_sort_test.cpp sort_test.cpp sorter_test.cpp)
