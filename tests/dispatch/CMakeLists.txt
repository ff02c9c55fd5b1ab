# Dispatch is tested through the smallest operator that has a fallback.
if("scan" IN_LIST SYLVITE_OPERATORS)
  sylvite_add_test(dispatch_test)
endif()
