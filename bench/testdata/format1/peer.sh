echo '{"type":"hello","protocol":1,"control":"capped","version":"still 1"}'
read -r problem || exit 0
echo "$problem" >sent.jsonl
echo '{"type":"ready"}'
while read -r request; do
    echo "$request" >>sent.jsonl
    cp "$OPTBENCH_ARRAYS/start" "$OPTBENCH_ARRAYS/x"
    echo '{"type":"done","seconds":1e-6,"status":"stood still"}'
done
