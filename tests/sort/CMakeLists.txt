sylvite_add_test(sort_test)
