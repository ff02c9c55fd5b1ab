sylvite_add_test(scan_test)
