sylvite_add_operator(centre SOURCES generator.cpp DRIVER driver.cpp BACKENDS cpu opencl)
