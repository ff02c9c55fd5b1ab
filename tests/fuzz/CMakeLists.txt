if(TARGET sylvite_io AND TARGET sylvite_tuner AND "latch" IN_LIST SYLVITE_OPERATORS)
  sylvite_add_test(corpus_test sylvite_io sylvite_tuner)
endif()
