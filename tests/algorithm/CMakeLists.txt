clkit_add_test(copy copy/copy_test.cpp)
clkit_add_test(histogram histogram/histogram_test.cpp)
clkit_add_test(scan scan/scan_test.cpp)
clkit_add_test(sort
    sort/cpu/cpu_sort_test.cpp
    sort/nvidia/nvidia_sort_test.cpp
    sort/small_sort_test.cpp
    sort/sort_test.cpp
    sort/sorter_test.cpp
)
