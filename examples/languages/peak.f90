! Wrong on purpose: of equal peaks, it takes the last.
integer function peak(x, n, where) bind(C)
  integer, value :: n
  integer :: x(n), where
  where = maxloc(x, 1, back=.true.) - 1
  peak = x(where + 1)
end function
