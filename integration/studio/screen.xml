<View className="riffle">
  <Style>
    .riffle { max-width: 60rem; }
    .riffle .lsf-richtext__line, .riffle textarea { display: block; unicode-bidi: plaintext; text-align: start; white-space: pre-wrap; }
    .riffle .lsf-htx-richtext br { display: none; }
    .riffle-main .lsf-richtext__line, .riffle-main textarea { font-size: 18px; line-height: 1.5; }
    .riffle-main .lsf-richtext__line { min-height: 1.5em; }
    .riffle-translation textarea { field-sizing: content; min-height: 5em; }
    .riffle-aside { margin: 12px 0; padding: 2px 12px 8px; border-inline-start: 4px solid #8899aa; background: #8899aa1a; }
    .riffle-aside h4 { margin: 6px 0 2px !important; font-size: 14px; }
    .riffle-remark { border-color: #e69500; background: #e695001f; }
    .riffle-aside:not(:has(.lsf-richtext__line:not(:empty))) { display: none; }
  </Style>
  <View className="riffle-main">
    <Header value=@@source_heading size="5"/>
    <Text name="source" value="$src_text"/>
  </View>
  <View className="riffle-aside">
    <Header value="Context and notes" size="5"/>
    <Text name="context" value="$context"/>
  </View>
  <View className="riffle-aside">
    <Header value="Glossary" size="5"/>
    <Text name="terms" value="$terms"/>
  </View>
  <View className="riffle-aside riffle-remark">
    <Header value="Please note" size="5"/>
    <Text name="remark" value="$remark"/>
  </View>
  <View className="riffle-main riffle-translation">
    <Header value=@@target_heading size="5"/>
    <TextArea name="translation" toName="source" rows="4" transcription="true" editable="true" maxSubmissions="1" showSubmitButton="false"/>
  </View>
  <Choices name="flag" toName="source" choice="multiple">
    <Choice value="Bad source" alias="bad_source"/>
  </Choices>
@@review_controls
</View>
