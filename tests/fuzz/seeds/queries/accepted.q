/* EXPECT:T */
E<> P(0).busy && x > 3 && y[0] - y[1] <= n
A[] forall (i : id_t) P(i).idle imply P(i).t < twice(a[i]) + s.f // a comment
A[] not deadlock
Q.one --> \
  Q.two
A<> (sum (i : id_t) P(i).k) > 1 ? b : P(1).odd()
E[] exists (i : int[0,1]) s.g[i]
sup{Q.one}: x, n
inf: y[0] - x
Pr[<=10](<> Q.two)
