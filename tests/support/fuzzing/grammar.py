"""The grammar. `$i` stands for an expression of the kind `i`, and two spaces part the choices.

    i int        k index      N small count  f float     n number     b bool      s str
    y bytes      l list       t tuple        p pair      g grid       w words     r range
    d dict       m defaultdict of lists      u Counter   q deque      e set       z mixed set
    h hashable   o anything   x iterable     v iterator  F function   X error class
    C Colour     R Rank       G Right        P Point     M Move       B Board     V Vector
    K Piece      O anything, or a view, an iterator, a function or a class

Comprehensions and lambdas bind the names of ordinary variables, so no rule needs a context.
Only `N` may give a size, and `+` before a factor keeps it from being a sequence.
"""

import re


def _choices(**kinds):
    return {kind: re.split(r"\s{2,}", text.strip()) for kind, text in kinds.items()}


VARIABLES = _choices(
    i="a  b  a",
    k="k",
    f="f",
    b="flag",
    s="s  name",
    y="data",
    l="row  other",
    t="t",
    p="pair",
    g="grid",
    w="words",
    r="span",
    d="d",
    m="groups",
    u="counts",
    q="queue",
    e="e  seen",
    z="z",
    o="o",
    C="colour",
    R="rank",
    G="right",
    P="point",
    M="move",
    B="board",
    V="vector",
    K="piece",
)

# For the inputs, and for the leaves of programs.
LITERALS = _choices(
    i="""$k  $k  $k  $N  $N  7  8  -9  16  24  33  64  100  255  -1000  $W  $W""",
    W="""2**31  2**53  2**53+1  -2**53-1  2**61-1  2**61  2**62-1  2**62  -2**62  -2**62-1  2**63-1
        2**63  -2**63  -2**63-1  2**64-1  2**64  -2**64  2**128-1  -2**127  3**50  -7**40
        10**18""",
    k="0  1  2  -1  0  1  -2  0  1  -1  2  3  -4",
    N="0  1  2  3  4  2  3  5",
    f="""0.0  -0.0  1.0  -1.0  0.5  2.5  -1.5  0.1  3.0  1/3  123.456  1e-7  2.0**53  2.0**62
        -2.0**63  1e22  1e308  5e-324  math.inf  -math.inf  float('nan')  0.25  7.75""",
    b="True  False",
    s="""''  'x'  'o'  'X'  '.'  'ab'  'x.o'  'xxoxx'  '12'  '-7'  'seven77'  'eight888'  ' a b\\t'
        'a longer name'  'x,o,,x'  'Rook To E4'  'é'  'ÿÿÿÿÿÿÿ'  '♔'  'x♟.♟'  'a😀'  'a\\0'
        "it's" """,
    y="b''  b'x'  b'\\0\\1\\2'  b'\\xff\\x80abc'  b'more than eight'",
    l="""[$i, $i, $i]  [$k, $k, $k, $k]  [$i, $k, $i, $k, $i]  [$i, $i, $i, $N]  []  [$i]
        [$N, $N, $N]  [5, 3, 8, 1, 9, 2, 8, 0, 16, 24]""",
    t="($i, $i, $i)  ($k, $k, $k, $k)  ($N, $i, $k)  ()  ($i,)  $p",
    p="($k, $k)  ($k, $N)  ($i, $i)",
    g="[$l, $l, $l]  [[$k, $k, $k], [$k, $i, $k], [0, 1, 2]]  [$l] * 3",
    w="[$s, $s, $s]  ['x', 'o', '.', 'x']  [$s]",
    r="range($N)  range($k, 7)  range(9, $k, -2)  range(1, 20, 8)",
    d="{}  {0: $i, 1: $i, 2: $k, -1: 5}  {$h: $i, $h: $i, 0: $k, 1: 1}  {'x': $i, 'o': 2, 1: $k}",
    m="defaultdict(list)  defaultdict(list, {0: $l, $h: $l})",
    u="Counter()  Counter($l)  Counter('xxo')  Counter({0: 2, 1: $k})",
    q="deque($l)  deque($l)  deque($l, 3)",
    e="""set()  {$i, $i, $i}  {0, 8, 16, 1, 32}  {$k, 9, 17, $i, 25, 40}  set($l)  {8, 0}
        set(range(0, 90, 8))  {33, 1, 17, 9, 2, 64, 128}""",
    z="{$h, $h, $h}  {$p, $p, $p, $p, $p}  set($w)  frozenset([$h, $h, $p])",
    h="$k  $k  $k  $i  $s  $s  $p  $p  None  $b  0.5  2.0  $C  $R  $P  $M  Mark.X  $y",
    o="$h  $h  None  $f  $l  $t  $d  $e  $V  $K  $B  $G  Mark.DRAW  $r",
    C="Colour.RED  Colour.BLACK  Colour.NONE",
    R="Rank.EMPTY  Rank.PAWN  Rank.KING",
    G="Right.SHORT  Right.LONG  Right.SHORT | Right.PASS  Right(0)",
    P="Point($k, $k)  Point($i)",
    M="Move($k, $k)  Move($i)",
    B="Board($l)  Board($l, 1, $e)",
    V="Vector($k, $k)  Vector($i, $k)",
    K="Piece($k)  King($i)",
    F="abs  operator.neg  checked  int  bool",
    X="""IndexError  KeyError  ValueError  ZeroDivisionError  LookupError  ArithmeticError
        Exception  Exception  IllegalError  StopIteration  (IndexError, ValueError)  AssertionError
        TypeError""",
)

# Kinds that have no variables of their own borrow some.
LEAVES = _choices(n="$i  $i  $f  $f  $b", x="$l  $l  $t  $r  $e  $q", v="it  it  iter($l)")

RULES = _choices(
    i="""$i + $i  $i - $i  +$i * +$i  $i // $i  $i % $i  $i & $i  $i | $i  $i ^ $i  $i + $k  $i - 1
        $i << $i % 131  $i >> $i % 131  $i << $N  $i >> $k  $i ** $N  -$i  ~$i  abs($i)  $b + $b
        $i // 7  $i % 8  $i & 0xFFFFFFFFFFFFFFFF  int($n)  int($s)  int(str($i))  round($n)
        round($i, $k)  int($s, 16)  int(bin($i), 2)  divmod($i, $i)[$b]  pow($i, $N, $i)
        $i.bit_length()  $i.bit_count()  $i if $b else $i  $i or $i  $i and $i  (a := $i)
        (b := $i)  min($i, $i)  max($i, $i, $i)  min($x)  max($x, default=$i)  max($x, key=$F)
        sum($x)  min($v, key=$F, default=$i)  sum($v, $i)  sum($i for a in $x)
        sum($b for a in $x if $b)  max($i for a in $x)  min(($i for b in $x), default=$i)  len($l)
        len($s)  len($d)  len($e)  len($r)  len($q)  len($B)  $l[$k]  $l[$k]  $l[$i]  $t[$k]
        $g[$k][$k]  $r[$k]  $y[$k]  $q[$k]  $p[$b]  $d[$h]  $d[$k]  $d.get($h, $i)  $d.pop($h, $i)
        $d.setdefault($h, $i)  $u[$h]  $u.total()  $l.pop()  $l.pop($k)  $l.index($i)  $l.count($i)
        $t.index($k, $k)  $t.count($n)  $r.index($k)  $r.count($k)  $e.pop()  $q.popleft()
        $q.pop()  $q.count($i)  $s.find($s)  $s.rfind($s, $k)  $s.index($s)  $s.count($s)
        $s.count($s, $k, $k)  $s.find($s, $k, $i)  ord($s[$k])  $y.count($N)  $y.find($y)  hash($h)
        hash($n)  hash(frozenset($e))  next($v)  next($v, $i)  $F($i)  fn($i)  noted(row, $i)
        checked($i)  fibonacci($N)  mix($i)  mix(*$t)  mix($i, scale=$i)
        mix(second=$i, first=$i, extra=$i)  mix($i, *$l, **{'scale': $i})  math.floor($n)
        math.ceil($n)  math.trunc($n)  math.gcd($i, $i)  math.lcm($i, $i)  math.isqrt($i)
        math.comb($N, $N)  math.factorial($N)  math.prod(+a for a in $x)
        functools.reduce(operator.xor, $x, $i)  functools.reduce(lambda a, b: $i, $t)
        bisect.bisect($l, $i)  bisect.bisect_left(sorted($x), $i)  heapq.heappop($l)
        heapq.heappushpop($l, $i)  heapq.heapreplace($l, $i)  int.from_bytes($y, 'little')
        $C.value  $R + $i  $R  $G.value  $P.x  $P[$k]  $M.end  $B.turn  $B[$k]  $B.play($i)  $V.y
        $K.place  $K.worth  $K.moves  $K($i)  getattr($o, 'x', $i)  ROW[$k]  WORTH.get($h, $i)""",
    k="$i % 3  $i % 5 - 2  $b  -$N  $R  len($l) - 1  $k + $k",
    N="$i % 5  $i % 7 - 1  $i & 3",
    f="""$f + $n  $n - $f  +$f * +$n  $n / $n  $i / $i  $f // $n  $n % $f  $f ** $k  2 ** -$N  -$f
        +$f  abs($f)  float($n)  float($s)  round($f, $k)  min($f, $f)  max($f, $n)
        divmod($f, $n)[$b]  sum([$f, $n, $f, $n])  sum(a / 10 for a in $x)
        sum(($n for a in $x), $n)  math.sqrt($n)  math.exp($k)  math.log($n)  math.log2($n)
        math.tanh($n)  math.copysign($n, $n)  math.fabs($n)  math.hypot($k, $N)  math.dist($p, $p)
        math.pow($n, $k)  math.atan2($n, $n)  math.fsum($t)  math.fmod($n, $n)  math.degrees($n)
        math.radians($n)  math.erf($n)""",
    n="$i  $i  $f  $f  $b",
    b="""$i < $i  $i == $i  $i != $k  $i >= $i  $n <= $n  $n == $n  $n > $n  $i < $i <= $i
        $k == $k != $n  $o == $o  $o != $o  $h == $h  $s < $s  $s == $s  $y <= $y  $l == $l
        $l < $l  $t >= $t  $p == $p  ($n, $o) == ($n, $o)  $g == $g  $d == $d  $e <= $e  $e > $e
        $e == $e  $z == $z  $r == $r  $q == $q  $u == $u  $u <= $u  $M < $M  $M == $M  $B == $B
        $V != $V  $V > $V  $P == $p  $R < $n  $C is $C  $C == $C  $G in $G  $o is None
        $o is not None  $l is $l  $K is $K  $b is True  not $o  bool($o)  $b and $b  $b or $b
        $b & $b  $b ^ $b  $i in $x  $n in $l  $n in $r  $i not in $e  $h in $d  $h in $z  $s in $s
        $s in $w  $N in $y  $i in $v  $i in $B  $o in ($o, $o)  $k in [$k, $n]
        $i in range($k, $i, $k)  $h in {1, 'x', (0, 1)}  $p in STEPS  $i in CORNERS
        $i in $d.values()  ($h, $i) in $d.items()  $f in [f, $f]  any($x)  all($v)
        any($b for a in $x)  all($b for b in $x)  $e.issubset($x)  $e.issuperset($x)
        $e.isdisjoint($x)  $d.keys() == $e  $s.startswith($s)  $s.endswith(($s, $s))
        $s.startswith($s, $k)  $s.isdigit()  $s.endswith($s, $k, $k)  $d.keys() <= $z
        $e <= $d.keys()  OrderedDict($d) == OrderedDict($d)  $e in {frozenset($e)}  $s.isalpha()
        $s.isupper()  $s.islower()  $s.isspace()  $s.isalnum()  isinstance($o, int)
        isinstance($o, (str, tuple))  isinstance($o, Piece | Point)  type($o) is int
        type($o) == type($o)  hasattr($o, 'x')  callable($o)  math.isnan($n)  math.isinf($n)
        math.isclose($n, $n)  $f.is_integer()""",
    s="""$s + $s  $s * $N  $s[$k]  $s[$k:]  $s[:$k]  $s[$k:$i]  $s[::-1]  $s[$k::$k]  $w[$k]
        str($o)  str($n)  repr($o)  str($i)  chr(97 + $N)  chr($i % 70000)  $s.join($w)
        ''.join(reversed($s))  ','.join(str(a) for a in $x)  ''.join(map(str, $x))
        ''.join(sorted($s))  $s.upper()  $s.lower()  $s.swapcase()  $s.capitalize()  $s.title()
        $s.strip()  $s.lstrip($s)  $s.rstrip($s)  $s.replace($s, $s)  $s.replace($s, $s, $k)
        $s.center($N + 4, '*')  $s.ljust($N)  $s.zfill($N)  $s.rjust($N, $s)  $s.removeprefix($s)
        $s.removesuffix($s)  $s.partition($s)[$k]  $s.rpartition($s)[$k]
        $s.translate(str.maketrans('xo', 'ox'))  min($s)  max($w, key=len)  bin($i)  hex($i)
        format($i, '08b')  format($n, '+7.2f')  format($o)  f'{a}:{s}'  f'{o!r}{k:3}'
        f'{s:*^9}{a:+d}'  f'{f:.3f}'  f'{b:>{k % 9}}'  f'{f}{flag}'  f'{colour} {rank} {point}'
        f'{a:x}'  f'{rank:02}{name!s:.2}'  '%d,%s' % ($n, $o)  '%-4s|%03d' % ($s, $i)
        '%.1f%%' % $n  '%s' % $o  TEMPLATE % ($o, $o)  '{} {}'.format($o, $i)
        '{1}{0:>4}{x}'.format($i, $s, x=$o)  $C.name  Mark.X  Mark($s).value  type($K).__name__
        $y.decode()  $s if $b else $s  $s or $s""",
    y="""$y + $y  $y * $N  $y[$k:]  $y[::$k]  bytes(a % 256 for a in $x)  bytes([*$l])  bytes($N)
        $s.encode()  ($i % 65536).to_bytes(2, 'big')  bytes(bytearray([*$y]))""",
    l="""list($x)  list($x)  list($v)  list($v)  [$i, $i]  [*$x, $i]  [$i, *$v]  $l + $l  $l * $N
        $l[:]  $l[$k:]  $l[:$k]  $l[$k:$i]  $l[::$k]  $l[$i:$k:-1]  $l.copy()  copy.copy($l)
        sorted($x)  sorted($x, key=$F)  sorted($v, reverse=$b)
        sorted(($i for a in $x), key=$F, reverse=$b)
        sorted($x, key=functools.cmp_to_key(lambda a, b: 1 if a % 3 > b % 3 else -1))
        [$i for a in $x]  [$i for a in $x if $b]  [$i for a in $x for b in $x if $b]
        [$i for k, a in enumerate($x)]  [$i for a, b in zip($x, $x)]
        [a for row in $g for a in row]  [$i for o, a in $d.items()]
        [fn(1) for fn in [lambda b: $i for a in $x]]  $g[$k]  $m[$h]  $B.cells  $K.reach()
        $K.reach(far=$i)  heapq.nsmallest($k, $x)  heapq.nlargest($N, $x, key=$F)  $l if $b else $l
        $l or $l  (other := $l)  list(ROW)  list($d.values())""",
    t="""tuple($x)  tuple($v)  tuple($i for a in $x)  (*$x, $i)  $t + $t  $t * $N  $t[$k:]
        $t[::$k]  $t[:$k] + ($i,) + $t[$k:]  $p  $P  min($t, $t)  copy.deepcopy($t)  tuple($V)""",
    p="""($i, $i)  ($k, $k)  divmod($i, 3)  STEPS[$k]  $p[::-1]  $P  max(enumerate($x))
        min(zip($x, $x), key=operator.itemgetter(1))""",
    g="""[$l, $l]  [$l] * $N  [$l for a in $x]  [row[:] for row in $g]  copy.deepcopy($g)  $g[::-1]
        copy.copy($g)  [list(t) for t in zip(*$g)]  list(map(list, $g))  sorted($g)
        sorted($g, key=sum)  $g + $g  [list(v) for _, v in itertools.groupby($x, $F)]
        list($m.values())""",
    w="""list($s)  $s.split()  $s.split($s)  $s.split(',', $k)  $s.rsplit($s, 1)  $s.splitlines()
        sorted($w)  [$s for s in $w]  $w + [$s]  $w[$k:]  [colour.name for colour in Colour]""",
    r="range($N)  range($k % 4, $N)  range($N, -3, $k)  $r[$k:]  $r[::$k]  range(len($l))",
    d="""{$h: $i, $h: $i}  {$h: $i for a in $x}  {a: $i for a in $x if $b}  dict($d)  $d.copy()
        $d | $d  {**$d, $h: $i}  dict(zip($x, $x))  dict(enumerate($x))  dict.fromkeys($x, $i)
        dict(x=$i, o=$i)  dict(($h, $i) for a in $x)  copy.deepcopy($d)  dict($u)  dict(WORTH)
        $P._asdict()  dict(sorted($d.items(), key=lambda pair: pair[1]))  defaultdict(int, $d)
        OrderedDict($d)""",
    m="copy.deepcopy($m)  $m.copy()  defaultdict(list, {$h: $l})",
    u="""Counter($x)  Counter($s)  Counter($i for a in $x)  $u + $u  $u - $u  $u | $u  $u & $u  +$u
        $u.copy()  Counter($d)  copy.deepcopy($u)""",
    q="deque($x)  deque($v, maxlen=$N)  $q.copy()  copy.deepcopy($q)  deque($i for a in $x)",
    e="""set($x)  set($v)  frozenset($x)  {$i, $i}  {*$x, $i}  {$i for a in $x}
        set($i for a in $x)  $e | $e  $e & $e  $e - $e  $e ^ $e  $e | $e  $e - {$i}
        $e.union($x, $x)  $e.intersection($x)  $e.difference($x)  $e.difference($d)
        $e.symmetric_difference($x)  $e.copy()  copy.copy($e)  copy.deepcopy($e)  CORNERS - $e
        $B.seen  $e.intersection($v)""",
    z="""{$h, $h}  {$h for a in $x}  set($s)  set($d)  $z | $z  $z & $z  $z - $z  $z ^ $z  $z | $e
        $d.keys() & $z  $d.keys() - $e  $d.keys() | $x  $e - $d.keys()  $d.keys() ^ $e
        set($d.items())  frozenset($z)  copy.deepcopy($z)  set(zip($x, $x))  set(Colour)
        {frozenset($e), frozenset($x)}""",
    h="""$i  $k  $k  $s  $p  $t  $b  $n  ($h, $h)  $C  $R  $G  $P  $M  frozenset($e)  $y
        Vector($k, 1)""",
    o="""$h  $n  $s  $l  $t  $g  $w  $d  $e  $z  $V  $K  $B  None  $d.get($h)  $o if $b else $o
        $o or $o  $o and $o  [$o, $o]  ($o, $o)  {$h: $o}  copy.deepcopy($o)  copy.copy($o)
        $d.popitem()  list($z)  list($d.items())  list(reversed($d))  $u.most_common($N)
        list(enumerate($x, $i))  list($G)  list(itertools.product($t, $r))
        list(itertools.combinations($t, $N))  list(zip($v, $v))
        list(itertools.permutations($p + $p, $N))
        list(itertools.zip_longest($x, $v, fillvalue=$o))  list(itertools.pairwise($x))
        list(itertools.product($p, repeat=$N))  sorted([$V, $V, $V, $V])
        list(itertools.combinations_with_replacement($p, $N))  sorted([$n, $f, $n, $f])
        sorted([$M, $M, $M])  list(zip($x, $x, strict=True))  sum($g, [])  max($o, $o)
        {Piece: $i, King: $i}[type($K)]  list(enumerate({0, 8, 16, 1, 32}))""",
    x="""$l  $l  $l  $t  $r  $r  $e  $e  $q  $v  $v  $v  $d.values()  $y  $V  $B  range($N)
        [$i, $i]""",
    v="""iter($x)  ($i for a in $x)  ($i for a in $x if $b)  ($i for a in $x for b in $t)
        map($F, $x)  map(operator.sub, $x, $x)  filter($F, $x)  filter(None, $x)  reversed($l)
        reversed($r)  reversed(range($N))  reversed($q)  leaves([$g, $t])  Countdown($N)
        itertools.chain($x, $x)  itertools.chain.from_iterable($g)  itertools.islice($x, $N)
        itertools.islice($v, $N, None, 2)  itertools.islice(itertools.count($i, $i), $N)
        itertools.islice(itertools.cycle($x), 7)  itertools.repeat($i, $N)
        itertools.accumulate($x)  itertools.accumulate($x, max, initial=$i)
        itertools.takewhile($F, $x)  itertools.dropwhile($F, $x)  itertools.compress($x, $x)
        itertools.filterfalse($F, $x)  itertools.starmap(mix, zip($x, $x))  heapq.merge($l, $l)
        itertools.islice(Counter($x).elements(), 9)""",
    F="""lambda a: $i  lambda a: $i  lambda b: $i  lambda a: $b  lambda a, b=$i: $i  lambda *t: $i
        fn  functools.partial(mix, $i)  functools.partial(mix, scale=$i)  $K  $l.count  $B.play
        $l.__getitem__""",
    C="$C.other  Colour($k)  Colour[$C.name]  list(Colour)[$k]  copy.deepcopy($C)",
    R="Rank($k)  max($R, $R)",
    G="$G | $G  $G & $G  $G ^ $G  ~$G  Right($N)",
    P="""Point($i, $i)  Point(*$p)  Point(y=$i, x=$i)  $P._replace(y=$i)  $P.moved($i)
        Point._make($p)""",
    M="Move($i, $i)  Move(*$p)  dataclasses.replace($M, end=$i)  max($M, $M)  copy.copy($M)",
    B="Board($l, $i)  copy.deepcopy($B)  copy.copy($B)  dataclasses.replace($B, turn=$i)",
    V="Vector($i, $i)  $V + $V  $k * $V  -$V  copy.copy($V)  min($V, $V)  sum([$V, $V], $V)",
    K="""Piece($i)  King($i)  $K.at_home()  King.at_home()  copy.deepcopy($K)  type($K)($i)
        $K.__class__($i)""",
)

# Some of these cannot be handed back to Python, so only their truth is taken.
RULES["O"] = _choices(
    O="""$o  $o  $d.keys()  $d.values()  $d.items()  $v  $F  $q  $u  $m  $y  $r  Piece  Colour  int
        slice($k)  NotImplemented  IllegalError($i)  vars($K)  bytearray($N)  $C  $R  $G  $M  $P"""
)["O"]
RULES["b"] += _choices(
    b="""$O == $O  $O != $O  $O < $O  $O >= $O  $O is $O  $O in [$O]  $h in $O  not $O  len($O) > 1
        isinstance($O, (dict, Piece))  callable($O)  bool($O - $O)  bool($O | $O)  bool($O + $O)
        bool($O & $O)  bool($O[$k])  bool(list($O))  bool(copy.copy($O))  bool(copy.deepcopy([$O]))
        bool({$O})  bool(reversed($O))  bool(dict($O))  hasattr($O, 'count')  bool(-$O)"""
)["b"]

SIMPLE = _choices(
    S="""a = $i  b = $i  a += $i  b -= $i  a ^= $i  a //= $i  a <<= $N  b %= $i  k = $k  f = $f
        f += $n  flag = $b  s = $s  s += $s  o = $o  row = $l  other = row  row = other = $l
        t = $t  t += $t  grid = $g  d = $d  e = $e  seen = e  z = $z  it = $v  fn = $F  board = $B
        vector += $V  a, b = b, $i  a, b = $p  a, b, k = $x  a, *row = $x  *other, a, b = $x
        (a, b), s = $p, $s  k, row[k] = $k, $i  row[$k], row[$k] = $i, $i  $l[$k] = $i
        row[$k] = $i  row[$k] += $i  $g[$k][$k] = $i  grid[$k][$k] -= $i  grid[$k] = $l
        row[$k:$k] = $x  row[::$k] = $x  row[:] = $x  del row[$k]  del row[$k:]  del row[::$k]
        row += $e  row += $t  row *= $N  $l.append($i)  row.append($i)  row.extend($l)
        row.extend(itertools.islice($x, 20))  row.insert($i, $i)  row.remove($i)  row.reverse()
        row.sort()  other.clear()  row.sort(key=$F, reverse=$b)  grid.append($l)  words.append($s)
        heapq.heappush(row, $i)  heapq.heapify(row)  bisect.insort(row, $i)  d[$h] = $i
        d[$k] += $i  del d[$k]  d.update($d)  d.update(zip($x, $x), x=$i)  d |= $d  d.pop($h)
        d.clear()  groups[$h].append($i)  counts[$h] += $k  counts.update($x)  counts.subtract($x)
        counts -= $u  del counts[$h]  e.add($i)  e.add($i)  e.discard($i)  e.remove($i)  e.pop()
        e.update($x)  e |= $e  e &= $e  e -= $e  e ^= $e  e.difference_update($x)
        e.intersection_update($x)  e.symmetric_difference_update($x)  seen.clear()  z |= {$h}
        z -= $z  queue.append($i)  queue.appendleft($i)  queue.extend($x)  queue.extendleft($t)
        queue.rotate($k)  queue[$k] = $i  queue.remove($i)  queue += $l  del queue[$k]
        queue.insert($k, $i)  board[$k] = $i  board.turn += $i  board.cells = $l  $B.play($i)
        piece.place = $i  piece.place += $k  piece.worth = $i  vector.x = $i  right |= $G
        assert $b  assert $b, $s  late = $i  a = late  del b  $i  $o""",
)["S"]

# `$S` is a block, `$L` a loop's, and `$I` and `$Y` those of an inner function and a generator.
_FUEL = "\n if (fuel := fuel - 1) < 0: break\n $L"
COMPOUND = (
    *("if $b:\n $S", "if $o:\n $S\nelse:\n $S", "if $b:\n $S\nelif $b:\n $S"),
    *(f"for {head}:{_FUEL}" for head in ("a in $x", "b in $x", "a in $v", "s in $s", "row in $g")),
    *(f"for {head}:{_FUEL}" for head in ("k, a in enumerate($x)", "a, b in zip($x, $x)")),
    *(f"for {head}:{_FUEL}" for head in ("o, a in $d.items()", "o in $z", "a in row", "a in e")),
    *(f"for a in $x:{_FUEL}\nelse:\n $S", f"while $b:{_FUEL}", f"while $o:{_FUEL}\nelse:\n $S"),
    *("try:\n $S\nexcept $X:\n $S", "try:\n $S\n $S\nexcept Exception:\n a = -77"),
    "try:\n $S\nexcept $X as error:\n s = type(error).__name__\nexcept $X:\n $S\nelse:\n $S",
    *("try:\n $S\nfinally:\n $S", "try:\n $S\nexcept $X:\n $S\n raise\nfinally:\n $S"),
    "try:\n if $b: raise IllegalError($i)\n $S\nexcept ValueError as error:\n o = error.args",
    "try:\n try:\n  $S\n finally:\n  $S\nexcept $X:\n $S",
    "def fn(a, k=$k):\n nonlocal ALL\n $I\n return $i\nb = fn($i)",
    "def fn(b):\n nonlocal ALL\n $I\n return $i\nrow = [fn(a) for a in $x]",
    "def walk(b):\n nonlocal ALL\n $Y\n yield $i\n $Y\nit = walk($i)\n$S\nother = list(it)",
    f"def walk():\n nonlocal ALL\n $Y\n yield from $x\nfor a in walk():{_FUEL}",
    "def down(k):\n return $i if k <= 0 else down(k - 1) + $i\na = down($N)",
    "match $o:\n case 0 | 1 | 'x':\n  $S\n case [a, b]:\n  $S\n case None | True:\n  $S",
    "match $x:\n case []:\n  $S\n case [a, *row] if $b:\n  $S\n case (*_, 0 | 1 as b):\n  $S",
    "match $o:\n case Point(a, y=b) | Move(a, b):\n  $S\n case int(a) | Piece(place=a):\n  $S",
    "match $d:\n case {0: a, 'x': b}:\n  $S\n case {1: a, **d} if $b:\n  $S\n case _:\n  $S",
    "match $h:\n case Colour.RED | Rank.PAWN:\n  $S\n case str(s):\n  $S\n case (0, k):\n  $S",
)
RESULTS = "iiiiiffbbbsssllltpgwdeezzuqooooyCGPMBVK"
